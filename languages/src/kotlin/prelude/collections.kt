// Collections. `Items` is whatever a loop can go through: an iterable, an array, a sequence, a map
// or a text. It stands for the overloads that the library has for each of them.

interface Sequence<T> : Items<T> {
  val `$complete`: Int
  fun iterator(): Iterator<T>
}
class SequenceScope<T> {
  fun yield(value: T)
}
class IndexedValue<T>(val index: Int, val value: T) {
  fun component1(): Int
  fun component2(): T
}

fun <T> List(size: Int, make: (Int) -> T): List<T>
fun <T> MutableList(size: Int, make: (Int) -> T): List<T>
fun <T> Array(size: Int, make: (Int) -> T): Array<T>
fun <T> listOf(vararg elements: T): List<T>
fun <T> mutableListOf(vararg elements: T): List<T>
fun <T> listOfNotNull(vararg elements: T): List<T>
fun <T> setOf(vararg elements: T): Set<T>
fun <T> mutableSetOf(vararg elements: T): Set<T>
fun <T> setOfNotNull(vararg elements: T): Set<T>
fun <T> hashSetOf(vararg elements: T): Set<T>
fun <T> linkedSetOf(vararg elements: T): Set<T>
fun <T> sortedSetOf(vararg elements: T): Set<T>
fun <K, V> mapOf(vararg pairs: Pair<K, V>): Map<K, V>
fun <K, V> mutableMapOf(vararg pairs: Pair<K, V>): Map<K, V>
fun <K, V> hashMapOf(vararg pairs: Pair<K, V>): Map<K, V>
fun <K, V> linkedMapOf(vararg pairs: Pair<K, V>): Map<K, V>
fun <K, V> sortedMapOf(vararg pairs: Pair<K, V>): Map<K, V>
fun <T> arrayListOf(vararg elements: T): ArrayList<T>
fun <T> arrayOf(vararg elements: T): Array<T>
fun <T> arrayOfNulls(size: Int): Array<T>
fun <T> sequenceOf(vararg elements: T): Sequence<T>
fun byteArrayOf(vararg elements: Byte): ByteArray
fun charArrayOf(vararg elements: Char): CharArray
fun intArrayOf(vararg elements: Int): IntArray
fun longArrayOf(vararg elements: Long): LongArray
fun <T> emptyList(): List<T>
fun <T> emptySet(): Set<T>
fun <T> emptyArray(): Array<T>
fun <T> emptySequence(): Sequence<T>
fun <K, V> emptyMap(): Map<K, V>
fun <T> buildList(capacity: Int = 0, build: List<T>.() -> Unit): List<T>
fun <T> buildSet(capacity: Int = 0, build: Set<T>.() -> Unit): Set<T>
fun <K, V> buildMap(capacity: Int = 0, build: Map<K, V>.() -> Unit): Map<K, V>
fun <T> iterator(block: SequenceScope<T>.() -> Unit): Iterator<T>
fun <T> sequence(block: SequenceScope<T>.() -> Unit): Sequence<T>
fun <T> generateSequence(next: () -> T): Sequence<T>
fun <T> generateSequence(seed: T, next: (T) -> T): Sequence<T>
fun <T> compareBy(vararg selectors: (T) -> Any): Comparator<T>
fun <T> compareByDescending(selector: (T) -> Any): Comparator<T>
fun <T> Comparator<T>.thenBy(selector: (T) -> Any): Comparator<T>

val Collection<*>.size: Int
val Array<*>.size: Int
val Items<*>.lastIndex: Int
val Items<*>.indices: IntRange
fun <T> Items<T>.iterator(): Iterator<T>
fun <T> Iterator<T>.iterator(): Iterator<T>
fun <T> Iterator<T>.asSequence(): Sequence<T>
fun <T> Iterator<T>.forEach(action: (T) -> Unit)
fun <T> Array<T>.get(index: Int): T
fun <T> Array<T>.set(index: Int, kept: T)
fun <T> Collection<T>.plusAssign(kept: T)
fun <T> Collection<T>.addAll(elements: Items<T>): Boolean
fun <T : Items<*>> T.orEmpty(): T
fun <T : Items<*>> T.ifEmpty(default: () -> Any): T
fun <T : Items<*>> T.copyOf(size: Int = 0): T
fun <T : Items<*>> T.copyOfRange(from: Int, to: Int): T
fun Items<*>.isEmpty(): Boolean
fun Items<*>.isNotEmpty(): Boolean
fun Items<*>.isNullOrEmpty(): Boolean
fun <T> Items<T>.contains(element: T): Boolean
fun <T> Items<T>.indexOf(element: T): Int
fun <T> Items<T>.component1(): T
fun <T> Items<T>.component2(): T
fun <T> Items<T>.component3(): T
fun <T> Items<T>.component4(): T
fun <T> Items<T>.component5(): T
fun <T> Items<T>.random(): T
fun <T> Items<T>.min(): T
fun <T> Items<T>.max(): T
fun <T> Items<T>.minOrNull(): T
fun <T> Items<T>.maxOrNull(): T
fun <T> Items<T>.sum(): T
fun <T> Items<T>.removeFirst(): T
fun <T> Items<T>.removeLast(): T
fun <T> Items<T>.removeFirstOrNull(): T
fun <T> Items<T>.removeLastOrNull(): T
fun <T> Items<T>.first(predicate: (T) -> Boolean = {}): T
fun <T> Items<T>.firstOrNull(predicate: (T) -> Boolean = {}): T
fun <T> Items<T>.last(predicate: (T) -> Boolean = {}): T
fun <T> Items<T>.lastOrNull(predicate: (T) -> Boolean = {}): T
fun <T> Items<T>.single(predicate: (T) -> Boolean = {}): T
fun <T> Items<T>.singleOrNull(predicate: (T) -> Boolean = {}): T
fun <T> Items<T>.find(predicate: (T) -> Boolean = {}): T
fun <T> Items<T>.findLast(predicate: (T) -> Boolean = {}): T
fun <T> Items<T>.elementAt(index: Int): T
fun <T> Items<T>.elementAtOrNull(index: Int): T
fun <T> Items<T>.getOrNull(index: Int): T
fun <T> Items<T>.removeAt(index: Int): T
fun <T> List<T>.getOrElse(index: Int, default: (Int) -> T): T
fun <T> Items<T>.minBy(selector: (T) -> Any): T
fun <T> Items<T>.maxBy(selector: (T) -> Any): T
fun <T> Items<T>.minByOrNull(selector: (T) -> Any): T
fun <T> Items<T>.maxByOrNull(selector: (T) -> Any): T
fun <T, R> Items<T>.minOf(selector: (T) -> R): R
fun <T, R> Items<T>.maxOf(selector: (T) -> R): R
fun <T, R> Items<T>.minOfOrNull(selector: (T) -> R): R
fun <T, R> Items<T>.maxOfOrNull(selector: (T) -> R): R
fun <T, R> Items<T>.sumOf(selector: (T) -> R): R
fun <T, R> Items<T>.firstNotNullOf(selector: (T) -> R): R
fun <T, R> Items<T>.firstNotNullOfOrNull(selector: (T) -> R): R
fun <T> Items<T>.any(predicate: (T) -> Boolean = {}): Boolean
fun <T> Items<T>.all(predicate: (T) -> Boolean = {}): Boolean
fun <T> Items<T>.none(predicate: (T) -> Boolean = {}): Boolean
fun <T> Items<T>.removeAll(predicate: (T) -> Boolean = {}): Boolean
fun <T> Items<T>.retainAll(predicate: (T) -> Boolean = {}): Boolean
fun <T> Items<T>.count(predicate: (T) -> Boolean = {}): Int
fun <T> Items<T>.indexOfFirst(predicate: (T) -> Boolean = {}): Int
fun <T> Items<T>.indexOfLast(predicate: (T) -> Boolean = {}): Int
fun <T> Items<T>.forEach(action: (T) -> Unit)
fun <T> Items<T>.sortBy(action: (T) -> Unit)
fun <T> Items<T>.sortByDescending(action: (T) -> Unit)
fun <T> Items<T>.forEachIndexed(action: (Int, T) -> Unit)
fun <T, R> Items<T>.fold(initial: R, operation: (R, T) -> R): R
fun <T, R> Items<T>.foldIndexed(initial: R, operation: (Int, R, T) -> R): R
fun <T, R> Items<T>.foldRight(initial: R, operation: (T, R) -> R): R
fun <T> Items<T>.reduce(operation: (T, T) -> T): T
fun <T> Items<T>.joinToString(
  separator: CharSequence = "", prefix: CharSequence = "", postfix: CharSequence = "",
  limit: Int = 0, truncated: CharSequence = "", transform: (T) -> CharSequence = {},
): String
fun <T, A> Items<T>.joinTo(
  buffer: A, separator: CharSequence = "", prefix: CharSequence = "", postfix: CharSequence = "",
  limit: Int = 0, truncated: CharSequence = "", transform: (T) -> CharSequence = {},
): A

fun <T> Items<T>.toList(): List<T>
fun <T> Items<T>.toMutableList(): List<T>
fun <T> Items<T>.asList(): List<T>
fun <T> Items<T>.asIterable(): List<T>
fun <T> Items<T>.distinct(): List<T>
fun <T> Items<T>.sorted(): List<T>
fun <T> Items<T>.sortedDescending(): List<T>
fun <T> Items<T>.reversed(): List<T>
fun <T> Items<T>.asReversed(): List<T>
fun <T> Items<T>.shuffled(): List<T>
fun <T> Items<T>.filterNotNull(): List<T>
fun <T> Items<T>.requireNoNulls(): List<T>
fun <T> Items<T>.toSet(): Set<T>
fun <T> Items<T>.toMutableSet(): Set<T>
fun <T> Items<T>.toHashSet(): Set<T>
fun <T> Items<T>.toSortedSet(): Set<T>
fun <T> Items<T>.union(other: Items<T>): Set<T>
fun <T> Items<T>.intersect(other: Items<T>): Set<T>
fun <T> Items<T>.subtract(other: Items<T>): Set<T>
fun <T> Items<T>.take(count: Any): List<T>
fun <T> Items<T>.takeLast(count: Any): List<T>
fun <T> Items<T>.drop(count: Any): List<T>
fun <T> Items<T>.dropLast(count: Any): List<T>
fun <T> Items<T>.slice(count: Any): List<T>
fun <T> Items<T>.filter(selector: (T) -> Any): List<T>
fun <T> Items<T>.filterNot(selector: (T) -> Any): List<T>
fun <T> Items<T>.takeWhile(selector: (T) -> Any): List<T>
fun <T> Items<T>.takeLastWhile(selector: (T) -> Any): List<T>
fun <T> Items<T>.dropWhile(selector: (T) -> Any): List<T>
fun <T> Items<T>.dropLastWhile(selector: (T) -> Any): List<T>
fun <T> Items<T>.distinctBy(selector: (T) -> Any): List<T>
fun <T> Items<T>.sortedBy(selector: (T) -> Any): List<T>
fun <T> Items<T>.sortedByDescending(selector: (T) -> Any): List<T>
fun <T> Items<T>.onEach(selector: (T) -> Any): List<T>
fun <T, R> Items<T>.map(transform: (T) -> R): List<R>
fun <T, R> Items<T>.mapNotNull(transform: (T) -> R): List<R>
fun <T, R> Items<T>.mapIndexed(transform: (Int, T) -> R): List<R>
fun <T, R> Items<T>.mapIndexedNotNull(transform: (Int, T) -> R): List<R>
fun <T, C> Items<T>.mapTo(destination: C, transform: (T) -> Any): C
fun <T, C> Items<T>.mapNotNullTo(destination: C, transform: (T) -> Any): C
fun <T, C> Items<T>.flatMapTo(destination: C, transform: (T) -> Any): C
fun <T, C> Items<T>.filterTo(destination: C, transform: (T) -> Any): C
fun <T, C> Items<T>.filterNotTo(destination: C, transform: (T) -> Any): C
fun <T, C> Items<T>.associateTo(destination: C, transform: (T) -> Any): C
fun <T, C> Items<T>.associateByTo(destination: C, transform: (T) -> Any): C
fun <T, C> Items<T>.associateWithTo(destination: C, transform: (T) -> Any): C
fun <T, C> Items<T>.groupByTo(destination: C, transform: (T) -> Any): C
fun <T, C> Items<T>.toCollection(destination: C): C
fun <T> Items<T>.toTypedArray(): Array<T>
fun <T> Items<T>.asSequence(): Sequence<T>
fun <T> Items<T>.withIndex(): List<IndexedValue<T>>
fun <T> Items<T>.sortedWith(comparator: Comparator<T>): List<T>
fun <T> Items<T>.filterIndexed(predicate: (Int, T) -> Boolean): List<T>
fun <R> Items<*>.filterIsInstance(): List<R>
fun <T, R> Items<T>.flatMap(transform: (T) -> Items<R>): List<R>
fun <T, R> Items<T>.flatMapIndexed(transform: (Int, T) -> Items<R>): List<R>
fun <T> Items<Items<T>>.flatten(): List<T>
fun <T> Items<T>.chunked(size: Int): List<List<T>>
fun <T> Items<T>.windowed(size: Int, step: Int = 0, partialWindows: Boolean = false): List<List<T>>
fun <T> Items<T>.partition(predicate: (T) -> Boolean): Pair<List<T>, List<T>>
fun <T, U> Items<T>.zip(other: Items<U>): List<Pair<T, U>>
fun <T, U, R> Items<T>.zip(other: Items<U>, transform: (T, U) -> R): List<R>
fun <T> Items<T>.zipWithNext(): List<Pair<T, T>>
fun <T, K> Items<T>.groupBy(key: (T) -> K): Map<K, List<T>>
fun <T, K, V> Items<T>.groupBy(key: (T) -> K, value: (T) -> V): Map<K, List<V>>
fun <T, K> Items<T>.associateBy(key: (T) -> K): Map<K, T>
fun <T, K, V> Items<T>.associateBy(key: (T) -> K, value: (T) -> V): Map<K, V>
fun <T, V> Items<T>.associateWith(value: (T) -> V): Map<T, V>
fun <T, K, V> Items<T>.associate(transform: (T) -> Pair<K, V>): Map<K, V>
fun <K, V> Items<Pair<K, V>>.toMap(): Map<K, V>
fun <T> Iterable<T>.plus(other: Any): List<T>
fun <T> Set<T>.plus(other: Any): Set<T>
fun <K, V> Map<K, V>.plus(other: Any): Map<K, V>
fun <T> Iterable<T>.minus(other: Any): List<T>
fun <T> Set<T>.minus(other: Any): Set<T>
fun <K, V> Map<K, V>.minus(other: Any): Map<K, V>
fun <T> Array<T>.plus(other: Any): Array<T>

fun <T> Sequence<T>.distinct(): Sequence<T>
fun <T> Sequence<T>.sorted(): Sequence<T>
fun <T> Sequence<T>.filterNotNull(): Sequence<T>
fun <T> Sequence<T>.take(other: Any): Sequence<T>
fun <T> Sequence<T>.drop(other: Any): Sequence<T>
fun <T> Sequence<T>.plus(other: Any): Sequence<T>
fun <T> Sequence<T>.filter(selector: (T) -> Any): Sequence<T>
fun <T> Sequence<T>.filterNot(selector: (T) -> Any): Sequence<T>
fun <T> Sequence<T>.takeWhile(selector: (T) -> Any): Sequence<T>
fun <T> Sequence<T>.dropWhile(selector: (T) -> Any): Sequence<T>
fun <T> Sequence<T>.distinctBy(selector: (T) -> Any): Sequence<T>
fun <T> Sequence<T>.sortedBy(selector: (T) -> Any): Sequence<T>
fun <T> Sequence<T>.onEach(selector: (T) -> Any): Sequence<T>
fun <T, R> Sequence<T>.map(transform: (T) -> R): Sequence<R>
fun <T, R> Sequence<T>.mapNotNull(transform: (T) -> R): Sequence<R>
fun <T, R> Sequence<T>.flatMap(transform: (T) -> Items<R>): Sequence<R>
fun <R> Sequence<*>.filterIsInstance(): Sequence<R>

val Map<*, *>.size: Int
val <K, V> Map<K, V>.keys: Set<K>
val <K, V> Map<K, V>.values: Collection<V>
val <K, V> Map<K, V>.entries: Set<Map.Entry<K, V>>
fun <K, V> Map.Entry<K, V>.component1(): K
fun <K, V> Map.Entry<K, V>.component2(): V
fun <K, V> Map<K, V>.set(key: K, kept: V)
fun <K, V> Map<K, V>.getValue(key: K): V
fun <K, V> Map<K, V>.toList(): List<Pair<K, V>>
fun <K, V> Map<K, V>.getOrPut(key: K, default: () -> V): V
fun <K, V> Map<K, V>.getOrElse(key: K, default: () -> V): V
fun <K, V> Map<K, V>.toMap(): Map<K, V>
fun <K, V> Map<K, V>.toMutableMap(): Map<K, V>
fun <K, V> Map<K, V>.toSortedMap(): Map<K, V>
fun <K, V> Map<K, V>.filter(selector: (Map.Entry<K, V>) -> Any): Map<K, V>
fun <K, V> Map<K, V>.filterNot(selector: (Map.Entry<K, V>) -> Any): Map<K, V>
fun <K, V> Map<K, V>.onEach(selector: (Map.Entry<K, V>) -> Any): Map<K, V>
fun <K, V> Map<K, V>.filterKeys(predicate: (K) -> Boolean): Map<K, V>
fun <K, V> Map<K, V>.filterValues(predicate: (V) -> Boolean): Map<K, V>
fun <K, V, R> Map<K, V>.mapKeys(transform: (Map.Entry<K, V>) -> R): Map<R, V>
fun <K, V, R> Map<K, V>.mapValues(transform: (Map.Entry<K, V>) -> R): Map<K, R>

