using System.Collections.ObjectModel;

namespace System.Collections {
  interface IEnumerable { int _complete; IEnumerator GetEnumerator(); }
  interface IEnumerator { int _complete; object Current { get; } bool MoveNext(); void Reset(); }
  interface ICollection : IEnumerable { int Count { get; } }
  interface IList : ICollection { object this[int index] { get; } }
  interface IDictionary : ICollection { object this[object key] { get; } ICollection Keys, Values; }
}

// A container holds on to what it is given as `kept`.
namespace System.Collections.Generic {
  interface IEnumerable<out T> : IEnumerable { int _complete; IEnumerator<T> GetEnumerator(); }
  interface IEnumerator<out T> : IEnumerator, IDisposable { int _complete; T Current { get; } }
  interface IAsyncEnumerable<out T> { int _complete; IAsyncEnumerator<T> GetAsyncEnumerator(CancellationToken token = default); }
  interface IAsyncEnumerator<out T> : IAsyncDisposable { int _complete; T Current { get; } ValueTask<bool> MoveNextAsync(); }
  interface IComparer<in T> { int _complete; int Compare(T one, T other); }
  interface IEqualityComparer<in T> { int _complete; bool Equals(T one, T other); int GetHashCode(T item); }
  abstract class Comparer<T> : IComparer<T> { static Comparer<T> Default; static Comparer<T> Create(Comparison<T> order); }
  abstract class EqualityComparer<T> : IEqualityComparer<T> { static EqualityComparer<T> Default; }

  interface IReadOnlyCollection<out T> : IEnumerable<T> { int _complete; int Count { get; } }
  interface IReadOnlyList<out T> : IReadOnlyCollection<T> { int _complete; T this[int index] { get; } }
  interface IReadOnlySet<T> : IReadOnlyCollection<T> { bool Contains(T item); }
  interface ICollection<T> : IEnumerable<T> {
    int _complete; int Count { get; } bool IsReadOnly { get; } void Add(T kept); bool Remove(T item);
    bool Contains(T item); void Clear(); void CopyTo(T[] array, int index);
  }
  interface IList<T> : ICollection<T> {
    int _complete; T this[int index] { get; } int IndexOf(T item); void Insert(int index, T kept); void RemoveAt(int index);
  }
  interface ISet<T> : ICollection<T> { bool Add(T kept); }

  class List<T> : IList<T>, IReadOnlyList<T>, IList {
    T this[Index index] { get; } List<T> this[Range range] { get; } T[] ToArray(); List<T> GetRange();
    void AddRange(IEnumerable<T> kept); ReadOnlyCollection<T> AsReadOnly(); void ForEach(Action<T> action);
    T Find(Predicate<T> test); T FindLast(Predicate<T> test); List<T> FindAll(Predicate<T> test);
    int FindIndex(Predicate<T> test); bool Exists(Predicate<T> test); bool TrueForAll(Predicate<T> test);
    int RemoveAll(Predicate<T> test); void Sort(Comparison<T> order); List<U> ConvertAll<U>(Func<T, U> convert);
  }
  class HashSet<T> : ISet<T>, IReadOnlySet<T> { int RemoveWhere(Predicate<T> test); }
  class SortedSet<T> : HashSet<T> { T Min, Max; }
  class Queue<T> : IReadOnlyCollection<T>, ICollection {
    void Enqueue(T kept); T Dequeue(); T Peek(); bool TryDequeue(out T item); bool TryPeek(out T item); T[] ToArray();
  }
  class Stack<T> : IReadOnlyCollection<T>, ICollection {
    void Push(T kept); T Pop(); T Peek(); bool TryPop(out T item); bool TryPeek(out T item); T[] ToArray();
  }
  class PriorityQueue<T, P> { void Enqueue(T kept, P priority); T Dequeue(); T Peek(); bool TryDequeue(out T item, out P priority); }
  class LinkedList<T> : ICollection<T>, IReadOnlyCollection<T> {
    LinkedListNode<T> First, Last; LinkedListNode<T> AddFirst(T kept); LinkedListNode<T> AddLast(T kept);
  }
  class LinkedListNode<T> { T Value; LinkedListNode<T> Next, Previous; }

  struct KeyValuePair<K, V> { KeyValuePair(K key, V value); K Key; V Value; void Deconstruct(out K key, out V value); }
  class KeyValuePair { static KeyValuePair<K, V> Create<K, V>(K key, V value); }
  interface IReadOnlyDictionary<K, V> : IReadOnlyCollection<KeyValuePair<K, V>> {
    V this[K key] { get; } IEnumerable<K> Keys { get; } IEnumerable<V> Values { get; }
    bool ContainsKey(K key); bool TryGetValue(K key, out V value); V GetValueOrDefault();
  }
  interface IDictionary<K, V> : ICollection<KeyValuePair<K, V>> {
    V this[K key] { get; } ICollection<K> Keys { get; } ICollection<V> Values { get; }
    void Add(K key, V kept); bool TryAdd(K key, V kept); bool ContainsKey(K key);
    bool TryGetValue(K key, out V value); bool Remove(K key); bool Remove(K key, out V value);
  }
  class Dictionary<K, V> : IDictionary<K, V>, IReadOnlyDictionary<K, V>, IDictionary {}
  class SortedDictionary<K, V> : Dictionary<K, V> {}
  class SortedList<K, V> : Dictionary<K, V> {}
}

namespace System.Collections.ObjectModel {
  abstract class Collection<T> : IList<T>, IReadOnlyList<T>, IList { IList<T> Items; }
  abstract class KeyedCollection<K, T> : Collection<T> { T this[K key] { get; } IDictionary<K, T> Dictionary; }
  class ObservableCollection<T> : Collection<T> {}
  class ReadOnlyCollection<T> : IList<T>, IReadOnlyList<T>, IList {}
  class ReadOnlyDictionary<K, V> : IDictionary<K, V>, IReadOnlyDictionary<K, V>, IDictionary {}
}

namespace System.Collections.Concurrent {
  class ConcurrentDictionary<K, V> : IDictionary<K, V>, IReadOnlyDictionary<K, V>, IDictionary {
    V GetOrAdd(K key, Func<K, V> make); V GetOrAdd(K key, V kept); V AddOrUpdate(); bool TryRemove(K key, out V value);
  }
  class ConcurrentQueue<T> : Queue<T> {}
  class ConcurrentStack<T> : Stack<T> {}
  class ConcurrentBag<T> : IReadOnlyCollection<T> { void Add(T kept); bool TryTake(out T item); T[] ToArray(); }
  class BlockingCollection<T> : ConcurrentBag<T> { T Take(); IEnumerable<T> GetConsumingEnumerable(); }
}

namespace System.Collections.Immutable {
  class _Immutable<T, S> : IReadOnlyList<T>, IList<T> {
    static S Empty; int Length; S Add(T kept); S AddRange(); S Remove(T item); S SetItem(); List<T> ToBuilder();
  }
  struct ImmutableArray<T> : _Immutable<T, ImmutableArray<T>> {}
  interface IImmutableList<T> : _Immutable<T, IImmutableList<T>> {}
  class ImmutableList<T> : _Immutable<T, ImmutableList<T>>, IImmutableList<T> {}
  class ImmutableHashSet<T> : _Immutable<T, ImmutableHashSet<T>>, ISet<T> {}
  class ImmutableDictionary<K, V> : IDictionary<K, V>, IReadOnlyDictionary<K, V> {
    static ImmutableDictionary<K, V> Empty; ImmutableDictionary<K, V> Add(K key, V kept);
    ImmutableDictionary<K, V> SetItem(K key, V kept); ImmutableDictionary<K, V> Remove(K key);
  }
  class ImmutableArray {
    static ImmutableArray<T> Create<T>(params T[] items); static ImmutableArray<T> ToImmutableArray<T>(this IEnumerable<T> items);
  }
  class ImmutableList {
    static ImmutableList<T> Create<T>(params T[] items); static ImmutableList<T> ToImmutableList<T>(this IEnumerable<T> items);
  }
}
