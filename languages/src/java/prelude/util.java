package java.util;
import java.io.*;
import java.util.function.*;
import java.util.stream.*;

interface RandomAccess {}
interface Iterator<E> { int $complete; boolean hasNext(); E next(); default void remove();
  default void forEachRemaining(Consumer<E> action); }
interface ListIterator<E> extends Iterator<E> { E previous(); }
interface Enumeration<E> { boolean hasMoreElements(); E nextElement(); }
interface Spliterator<T> {}
interface Collection<E> extends Iterable<E> {
  int size(); boolean isEmpty(); boolean contains(Object o); boolean add(E kept); boolean remove(Object o);
  boolean removeIf(Predicate<E> test); Stream<E> stream(); Stream<E> parallelStream();
  Object[] toArray(); <T> T[] toArray(T[] into); <T> T[] toArray(IntFunction<T[]> create);
}
interface List<E> extends Collection<E> {
  static <T> List<T> of(T... items); static <T> List<T> copyOf(Collection<T> items);
  E get(int at); E set(int at, E kept); E remove(int at); E getFirst(); E getLast(); int indexOf(Object o);
  List<E> subList(int from, int to); ListIterator<E> listIterator(); void sort(Comparator<E> order);
  void replaceAll(UnaryOperator<E> change);
}
interface Set<E> extends Collection<E> {
  static <T> Set<T> of(T... items); static <T> Set<T> copyOf(Collection<T> items);
}
interface SortedSet<E> extends Set<E> { E first(); E last(); }
interface NavigableSet<E> extends SortedSet<E> { E floor(); E ceiling(); E pollFirst(); E pollLast(); }
interface Queue<E> extends Collection<E> { E peek(); E poll(); E element(); E remove(); }
interface Deque<E> extends Queue<E> {
  E pop(); E getFirst(); E getLast(); E peekFirst(); E peekLast(); E pollFirst(); E pollLast();
  E removeFirst(); E removeLast(); Iterator<E> descendingIterator();
}
interface Map<K, V> extends $Items<Map.Entry<K, V>> {
  interface Entry<K, V> {
    K getKey(); V getValue(); V setValue(V value);
    static <A, B> Comparator<Entry<A, B>> comparingByKey(); static <A, B> Comparator<Entry<A, B>> comparingByValue();
  }
  static <A, B> Map<A, B> of(); static <A, B> Map<A, B> of(A key, B value, Object... more);
  static <A, B> Map<A, B> copyOf(Map<A, B> map); static <A, B> Entry<A, B> entry(A key, B value);
  int size(); boolean isEmpty(); boolean containsKey(Object key); V get(Object key); V getOrDefault();
  V put(K key, V kept); V putIfAbsent(K key, V kept); V remove(Object key);
  Set<K> keySet(); Collection<V> values(); Set<Entry<K, V>> entrySet();
  void forEach(BiConsumer<K, V> action); void replaceAll(BiFunction<K, V, V> change);
  V computeIfAbsent(K key, Function<K, V> create); V computeIfPresent(K key, BiFunction<K, V, V> change);
  V compute(K key, BiFunction<K, V, V> change); V merge(K key, V value, BiFunction<V, V, V> merge);
}
interface SortedMap<K, V> extends Map<K, V> { K firstKey(); K lastKey(); }
interface NavigableMap<K, V> extends SortedMap<K, V> {
  Entry<K, V> firstEntry(); Entry<K, V> lastEntry(); Entry<K, V> floorEntry(); Entry<K, V> ceilingEntry();
}
abstract class AbstractCollection<E> implements Collection<E> {}
abstract class AbstractList<E> extends AbstractCollection<E> implements List<E> {}
abstract class AbstractSet<E> extends AbstractCollection<E> implements Set<E> {}
abstract class AbstractMap<K, V> implements Map<K, V> {}
class ArrayList<E> extends AbstractList<E> implements RandomAccess, Cloneable, Serializable {
  ArrayList(Collection<E> items) {}
}
class LinkedList<E> extends AbstractList<E> implements Deque<E>, Cloneable, Serializable {
  LinkedList(Collection<E> items) {}
}
abstract class Vector<E> extends AbstractList<E> implements RandomAccess, Cloneable, Serializable { E elementAt(); }
class Stack<E> extends Vector<E> { E push(E kept); E pop(); E peek(); }
class ArrayDeque<E> extends AbstractCollection<E> implements Deque<E>, Cloneable, Serializable {}
class PriorityQueue<E> extends AbstractCollection<E> implements Queue<E>, Serializable {
  PriorityQueue(Comparator<E> order) {}
}
class HashSet<E> extends AbstractSet<E> implements Cloneable, Serializable { HashSet(Collection<E> items) {} }
class LinkedHashSet<E> extends HashSet<E> { LinkedHashSet(Collection<E> items) {} }
class TreeSet<E> extends AbstractSet<E> implements NavigableSet<E>, Cloneable, Serializable {
  TreeSet(Collection<E> items) {} TreeSet(Comparator<E> order) {}
}
class EnumSet<E> extends AbstractSet<E> implements Cloneable, Serializable {
  static <T> EnumSet<T> of(T... items); static <T> EnumSet<T> allOf(Class<T> type);
  static <T> EnumSet<T> noneOf(Class<T> type);
}
class HashMap<K, V> extends AbstractMap<K, V> implements Cloneable, Serializable { HashMap(Map<K, V> map) {} }
class LinkedHashMap<K, V> extends HashMap<K, V> { LinkedHashMap(Map<K, V> map) {} }
class TreeMap<K, V> extends AbstractMap<K, V> implements NavigableMap<K, V>, Cloneable, Serializable {
  TreeMap(Map<K, V> map) {} TreeMap(Comparator<K> order) {}
}
class EnumMap<K, V> extends AbstractMap<K, V> implements Cloneable, Serializable {}
class IdentityHashMap<K, V> extends AbstractMap<K, V> implements Cloneable, Serializable {}
class WeakHashMap<K, V> extends AbstractMap<K, V> {}
abstract class Hashtable<K, V> extends Dictionary<K, V> implements Map<K, V>, Cloneable, Serializable {}
class Properties extends Hashtable<Object, Object> { String getProperty(); }
class ServiceLoader<S> implements Iterable<S> { static <T> ServiceLoader<T> load(Class<T> type, Object... more); }

interface Comparator<T> {
  int compare(T one, T other); default Comparator<T> reversed();
  default <U> Comparator<T> thenComparing(Function<T, U> key, Object... order);
  default Comparator<T> thenComparing(Comparator<T> other);
  default Comparator<T> thenComparingInt(ToIntFunction<T> key);
  static <A, U> Comparator<A> comparing(Function<A, U> key, Object... order);
  static <A> Comparator<A> comparingInt(ToIntFunction<A> key);
  static <A> Comparator<A> comparingLong(ToLongFunction<A> key);
  static <A> Comparator<A> comparingDouble(ToDoubleFunction<A> key);
}
class Optional<T> {
  static <A> Optional<A> of(A value); static <A> Optional<A> ofNullable(A value); static <A> Optional<A> empty();
  T get(); T orElse(T other); T orElseGet(Supplier<T> other); T orElseThrow(); boolean isPresent();
  boolean isEmpty(); void ifPresent(Consumer<T> action); void ifPresentOrElse(Consumer<T> action, Runnable other);
  Optional<T> filter(Predicate<T> test); Optional<T> or(Supplier<Optional<T>> other); Stream<T> stream();
  <U> Optional<U> map(Function<T, U> change); <U> Optional<U> flatMap(Function<T, Optional<U>> change);
}
class Objects {
  static <T> T requireNonNull(T kept, Object... message); static <T> T requireNonNullElse(T value, T other);
  static boolean equals(); static int hash(); static String toString();
}
class Arrays {
  static <T> List<T> asList(T... items); static <T> Stream<T> stream(T[] items, int... range);
  static <A> A copyOf(A array, int length); static <A> A copyOfRange(A array, int from, int to);
  static <T> void sort(T[] items, Comparator<T> order); static String toString(); static boolean equals();
}
class Collections {
  static <T> List<T> emptyList(); static <T> Set<T> emptySet(); static <K, V> Map<K, V> emptyMap();
  static <T> List<T> singletonList(T item); static <T> Set<T> singleton(T item);
  static <K, V> Map<K, V> singletonMap(K key, V value); static <T> List<T> nCopies(int count, T item);
  static <T> List<T> unmodifiableList(List<T> items); static <T> Set<T> unmodifiableSet(Set<T> items);
  static <T> Collection<T> unmodifiableCollection(Collection<T> items);
  static <K, V> Map<K, V> unmodifiableMap(Map<K, V> map); static <T> void sort(List<T> items, Comparator<T> order);
  static <T> T max(Collection<T> items, Comparator<T>... order);
  static <T> T min(Collection<T> items, Comparator<T>... order);
}
abstract class Date implements Comparable<Date>, Cloneable, Serializable { long getTime(); }
abstract class Calendar implements Comparable<Calendar>, Cloneable, Serializable {
  static Calendar getInstance(); Date getTime(); int get(); long getTimeInMillis(); TimeZone getTimeZone();
}
class GregorianCalendar extends Calendar {}
abstract class TimeZone implements Cloneable, Serializable { static TimeZone getDefault(); static TimeZone getTimeZone(); }
class Locale implements Cloneable, Serializable { static Locale ROOT, US, ENGLISH; static Locale getDefault(); }
