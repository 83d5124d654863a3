// Signatures of the standard library, as far as they carry types. Most of its types are Java's
// under another name, so that a value fits a parameter of either language. For that reason what is
// a member in Kotlin is often an extension here.
package kotlin

import java.lang.Object
import java.lang.Object as Any
import java.lang.String
import java.lang.CharSequence
import java.lang.Comparable
import java.lang.Number
import java.lang.Enum
import java.lang.Throwable
import java.lang.Iterable
import java.lang.Iterable as MutableIterable
import java.lang.`$Array`
import java.lang.`$Array` as Array
import java.lang.`$Items` as Items
import java.util.Iterator
import java.util.Iterator as MutableIterator
import java.util.ListIterator
import java.util.Collection
import java.util.Collection as MutableCollection
import java.util.List
import java.util.List as MutableList
import java.util.List as `$List`
import java.util.Set
import java.util.Set as MutableSet
import java.util.Map
import java.util.Map as MutableMap
import java.util.ArrayList
import java.util.ArrayDeque
import java.util.HashMap
import java.util.HashSet
import java.util.LinkedHashMap
import java.util.LinkedHashSet
import java.util.AbstractCollection
import java.util.AbstractList
import java.util.AbstractList as AbstractMutableList
import java.util.AbstractSet
import java.util.AbstractSet as AbstractMutableSet
import java.util.AbstractMap
import java.util.AbstractMap as AbstractMutableMap
import java.util.Comparator
import java.util.RandomAccess
import kotlin.reflect.KClass as `$KClass`

// A name with a `$` is a primitive to Java, and its box here, where no number widens to another.
import java.lang.Boolean as `$boolean`
import java.lang.Byte as `$byte`
import java.lang.Character as `$char`
import java.lang.Short as `$short`
import java.lang.Integer as `$int`
import java.lang.Long as `$long`
import java.lang.Float as `$float`
import java.lang.Double as `$double`

typealias Boolean = `$boolean`
typealias Byte = `$byte`
typealias Char = `$char`
typealias Short = `$short`
typealias Int = `$int`
typealias Long = `$long`
typealias Float = `$float`
typealias Double = `$double`
typealias `$void` = Unit
typealias BooleanArray = Array<Boolean>
typealias ByteArray = Array<Byte>
typealias CharArray = Array<Char>
typealias ShortArray = Array<Short>
typealias IntArray = Array<Int>
typealias LongArray = Array<Long>
typealias FloatArray = Array<Float>
typealias DoubleArray = Array<Double>

object Unit
class UByte
class UShort
class UInt
class ULong
interface Annotation {
  val `$complete`: Int
}

// A whole number as it is written, which may stand for a wider or a narrower one.
class `$Whole` : Int {
  val `$converted`: `$OtherWhole`
}
class `$OtherWhole` : Long, Short, Byte

fun <T, R> T.let(block: (T) -> R): R
fun <T, R> T.run(block: T.() -> R): R
fun <R> run(block: () -> R): R
fun <T, R> with(receiver: T, block: T.() -> R): R
fun <T> T.apply(block: T.() -> Unit): T
fun <T> T.also(block: (T) -> Unit): T
fun <T> T.takeIf(predicate: (T) -> Boolean): T
fun <T> T.takeUnless(predicate: (T) -> Boolean): T
fun <T : AutoCloseable, R> T.use(block: (T) -> R): R
fun <R> synchronized(lock: Any, block: () -> R): R
fun repeat(times: Int, action: (Int) -> Unit)
fun require(value: Boolean, message: () -> Any = {})
fun assert(value: Boolean, message: () -> Any = {})
fun println(message: Any = "")
fun check(value: Boolean, message: () -> Any = {})
fun <T> requireNotNull(kept: T, message: () -> Any = {}): T
fun <T> checkNotNull(kept: T, message: () -> Any = {}): T
fun error(message: Any): Nothing
fun TODO(reason: String = ""): Nothing
fun <T> maxOf(a: T, vararg others: T): T
fun <T> minOf(a: T, vararg others: T): T
fun <T> enumValues(): Array<T>
fun <T> enumValueOf(name: String): T

val <T> T.javaClass: Class<T>
val <T> `$KClass`<T>.java: Class<T>
val <T> `$KClass`<T>.javaObjectType: Class<T>
val <T> `$KClass`<T>.javaPrimitiveType: Class<T>
val <T> Class<T>.kotlin: `$KClass`<T>
val Enum<*>.name: String
val Enum<*>.ordinal: Int

class Pair<A, B>(val first: A, val second: B) {
  fun component1(): A
  fun component2(): B
}
class Triple<A, B, C>(val first: A, val second: B, val third: C) {
  fun component1(): A
  fun component2(): B
  fun component3(): C
}
infix fun <A, B> A.to(that: B): Pair<A, B>

interface Lazy<T> {
  val value: T
  fun getValue(owner: Any, property: Any): T
}
fun <T> lazy(mode: Any = 0, initializer: () -> T): Lazy<T>

class Result<T> {
  fun getOrNull(): T
  fun getOrThrow(): T
  fun getOrDefault(default: T): T
  fun getOrElse(onFailure: (Throwable) -> T): T
  fun exceptionOrNull(): Throwable
  fun onSuccess(action: (T) -> Unit): Result<T>
  fun onFailure(action: (Throwable) -> Unit): Result<T>
  fun recover(transform: (Throwable) -> T): Result<T>
  fun <R> map(transform: (T) -> R): Result<R>
  fun <R> mapCatching(transform: (T) -> R): Result<R>
  fun <R> fold(onSuccess: (T) -> R, onFailure: (Throwable) -> R): R
  companion object {
    fun <V> success(value: V): Result<V>
  }
}
fun <R> runCatching(block: () -> R): Result<R>
fun <T, R> T.runCatching(block: T.() -> R): Result<R>

fun <T : Number> T.plus(other: Number): T
fun <T : Number> T.minus(other: Number): T
fun <T : Number> T.times(other: Number): T
fun <T : Number> T.div(other: Number): T
fun <T : Number> T.rem(other: Number): T
fun Int.plus(other: Long): Long
fun Int.minus(other: Long): Long
fun Int.times(other: Long): Long
fun Char.plus(other: Int): Char
fun Char.minus(other: Int): Char
fun Char.minus(other: Char): Int
fun <T : Number> T.unaryMinus(): T
fun <T : Number> T.and(other: Number): T
fun <T : Number> T.or(other: Number): T
fun <T : Number> T.xor(other: Number): T
fun <T : Number> T.shl(count: Int): T
fun <T : Number> T.shr(count: Int): T
fun <T : Number> T.ushr(count: Int): T
fun <T : Number> T.inv(): T
fun <T : Comparable<T>> T.coerceAtLeast(least: T): T
fun <T : Comparable<T>> T.coerceAtMost(most: T): T
fun <T : Comparable<T>> T.coerceIn(least: T, most: T): T
fun Boolean.not(): Boolean
fun Number.toByte(): Byte
fun Number.toShort(): Short
fun Number.toInt(): Int
fun Number.toLong(): Long
fun Number.toFloat(): Float
fun Number.toDouble(): Double
fun Number.toChar(): Char
fun Number.toString(radix: Int): String
val Char.code: Int

interface ClosedRange<T> {
  val start: T
  val endInclusive: T
}
open class Progression<T> : Iterable<T> {
  val first: T
  val last: T
  fun step(by: Number): Progression<T>
}
class IntRange : Progression<Int>, ClosedRange<Int>
class LongRange : Progression<Long>, ClosedRange<Long>
class CharRange : Progression<Char>, ClosedRange<Char>
fun Int.rangeTo(last: Int): IntRange
fun Int.rangeUntil(end: Int): IntRange
fun Int.until(end: Int): IntRange
fun Int.downTo(last: Int): Progression<Int>
fun Long.rangeTo(last: Number): LongRange
fun Long.rangeUntil(end: Number): LongRange
fun Long.until(end: Number): LongRange
fun Char.rangeTo(last: Char): CharRange

