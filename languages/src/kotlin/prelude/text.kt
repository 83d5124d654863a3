// Text. Where only a result's type matters, `vararg` stands for all the overloads.

class Regex(pattern: String, options: Any = 0) {
  fun find(input: CharSequence, startIndex: Int = 0): MatchResult
  fun matchEntire(input: CharSequence): MatchResult
  fun findAll(input: CharSequence, startIndex: Int = 0): Sequence<MatchResult>
  fun replace(input: CharSequence, replacement: String): String
  fun replace(input: CharSequence, transform: (MatchResult) -> CharSequence): String
}
interface MatchResult {
  val value: String
  val range: IntRange
  val groupValues: List<String>
}
fun buildString(capacity: Int = 0, build: StringBuilder.() -> Unit): String
fun String.toRegex(options: Any = 0): Regex
fun Regex.split(input: CharSequence, limit: Int = 0): List<String>
fun <T : Appendable> T.appendLine(value: Any = ""): T

val CharSequence.length: Int
fun CharSequence.get(index: Int): Char
fun String.plus(other: Any): String
fun String.toInt(radix: Int = 0): Int
fun String.toIntOrNull(radix: Int = 0): Int
fun String.toLong(radix: Int = 0): Long
fun String.toLongOrNull(radix: Int = 0): Long
fun String.toFloat(): Float
fun String.toDouble(): Double
fun String.toBoolean(): Boolean
fun String.toByteArray(charset: Any = 0): ByteArray
fun String.encodeToByteArray(): ByteArray
fun ByteArray.decodeToString(): String
fun CharSequence.lineSequence(): Sequence<String>
fun CharSequence.split(vararg delimiters: Any, ignoreCase: Boolean = false, limit: Int = 0): List<String>
fun CharSequence.replace(old: Any, new: Any, ignoreCase: Boolean = false): String
fun CharSequence.replaceFirstChar(transform: (Char) -> Any): String
fun CharSequence.ifBlank(default: () -> Any): String
fun CharSequence.isBlank(): Boolean
fun CharSequence.isNotBlank(): Boolean
fun CharSequence.isNullOrBlank(): Boolean
fun CharSequence.startsWith(other: Any, ignoreCase: Boolean = false): Boolean
fun CharSequence.endsWith(other: Any, ignoreCase: Boolean = false): Boolean
fun CharSequence.contains(other: Any, ignoreCase: Boolean = false): Boolean
fun CharSequence.indexOf(other: Any, startIndex: Int = 0, ignoreCase: Boolean = false): Int
fun CharSequence.lastIndexOf(other: Any, startIndex: Int = 0, ignoreCase: Boolean = false): Int
fun CharSequence.filter(predicate: (Char) -> Boolean): String
fun CharSequence.filterNot(predicate: (Char) -> Boolean): String
fun CharSequence.takeWhile(predicate: (Char) -> Boolean): String
fun CharSequence.takeLastWhile(predicate: (Char) -> Boolean): String
fun CharSequence.dropWhile(predicate: (Char) -> Boolean): String
fun CharSequence.dropLastWhile(predicate: (Char) -> Boolean): String
fun CharSequence.format(vararg arguments: Any): String
fun CharSequence.substring(vararg arguments: Any): String
fun CharSequence.substringBefore(vararg arguments: Any): String
fun CharSequence.substringAfter(vararg arguments: Any): String
fun CharSequence.substringBeforeLast(vararg arguments: Any): String
fun CharSequence.substringAfterLast(vararg arguments: Any): String
fun CharSequence.removePrefix(vararg arguments: Any): String
fun CharSequence.removeSuffix(vararg arguments: Any): String
fun CharSequence.removeSurrounding(vararg arguments: Any): String
fun CharSequence.trim(vararg arguments: Any): String
fun CharSequence.trimStart(vararg arguments: Any): String
fun CharSequence.trimEnd(vararg arguments: Any): String
fun CharSequence.trimIndent(vararg arguments: Any): String
fun CharSequence.trimMargin(vararg arguments: Any): String
fun CharSequence.prependIndent(vararg arguments: Any): String
fun CharSequence.padStart(vararg arguments: Any): String
fun CharSequence.padEnd(vararg arguments: Any): String
fun CharSequence.lowercase(vararg arguments: Any): String
fun CharSequence.uppercase(vararg arguments: Any): String
fun CharSequence.repeat(vararg arguments: Any): String
fun CharSequence.take(vararg arguments: Any): String
fun CharSequence.takeLast(vararg arguments: Any): String
fun CharSequence.drop(vararg arguments: Any): String
fun CharSequence.dropLast(vararg arguments: Any): String
fun CharSequence.reversed(vararg arguments: Any): String

fun java.io.File.resolve(relative: Any): java.io.File
fun java.io.File.readText(charset: Any = 0): String
fun java.io.File.readLines(charset: Any = 0): List<String>
fun java.io.File.readBytes(): ByteArray
