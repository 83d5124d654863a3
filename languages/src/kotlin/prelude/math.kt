package kotlin.math

fun <T> min(a: T, b: T): T
fun <T> max(a: T, b: T): T
fun <T> abs(x: T): T
