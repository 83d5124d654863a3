package kotlin.test

fun <T> assertNotNull(actual: T, message: String = ""): T
fun <T> assertIs(value: Any, message: String = ""): T
fun <T> assertFailsWith(message: Any = "", block: () -> Unit): T
fun assertFails(message: String = "", block: () -> Unit): Throwable
fun fail(message: String = "", cause: Throwable = null): Nothing
