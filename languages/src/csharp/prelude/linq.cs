using System.Collections;

namespace System.Linq {
  interface IOrderedEnumerable<out T> : IEnumerable<T> {}
  interface IQueryable : IEnumerable {}
  interface IQueryable<out T> : IEnumerable<T>, IQueryable {}
  interface IOrderedQueryable<out T> : IQueryable<T> {}
  interface IGrouping<out K, out T> : IEnumerable<T> { K Key { get; } }
  interface ILookup<K, T> : IEnumerable<IGrouping<K, T>> { IEnumerable<T> this[K key] { get; } }

  class Enumerable {
    static IEnumerable<T> Where<T>(this IEnumerable<T> items, Func<T, bool> test);
    static IEnumerable<T> SkipWhile<T>(this IEnumerable<T> items, Func<T, bool> test);
    static IEnumerable<T> TakeWhile<T>(this IEnumerable<T> items, Func<T, bool> test);
    static IEnumerable<T> Where<T>(this IEnumerable<T> items, Func<T, int, bool> test);
    static IEnumerable<U> Select<T, U>(this IEnumerable<T> items, Func<T, U> map);
    static IEnumerable<U> Select<T, U>(this IEnumerable<T> items, Func<T, int, U> map);
    static IEnumerable<U> SelectMany<T, U>(this IEnumerable<T> items, Func<T, IEnumerable<U>> map);
    static IEnumerable<R> SelectMany<T, U, R>(this IEnumerable<T> items, Func<T, IEnumerable<U>> map, Func<T, U, R> join);
    static IEnumerable<U> OfType<U>(this IEnumerable items);
    static IEnumerable<U> Cast<U>(this IEnumerable items);
    static IEnumerable<T> Skip<T>(this IEnumerable<T> items, params object[] rest);
    static IEnumerable<T> Take<T>(this IEnumerable<T> items, params object[] rest);
    static IEnumerable<T> SkipLast<T>(this IEnumerable<T> items, params object[] rest);
    static IEnumerable<T> TakeLast<T>(this IEnumerable<T> items, params object[] rest);
    static IEnumerable<T> Distinct<T>(this IEnumerable<T> items, params object[] rest);
    static IEnumerable<T> Reverse<T>(this IEnumerable<T> items, params object[] rest);
    static IEnumerable<T> Concat<T>(this IEnumerable<T> items, params object[] rest);
    static IEnumerable<T> Union<T>(this IEnumerable<T> items, params object[] rest);
    static IEnumerable<T> Except<T>(this IEnumerable<T> items, params object[] rest);
    static IEnumerable<T> Intersect<T>(this IEnumerable<T> items, params object[] rest);
    static IEnumerable<T> Append<T>(this IEnumerable<T> items, params object[] rest);
    static IEnumerable<T> Prepend<T>(this IEnumerable<T> items, params object[] rest);
    static IEnumerable<T> DefaultIfEmpty<T>(this IEnumerable<T> items, params object[] rest);
    static IEnumerable<T> AsEnumerable<T>(this IEnumerable<T> items, params object[] rest);
    static IEnumerable<T> DistinctBy<T, K>(this IEnumerable<T> items, Func<T, K> key);
    static IEnumerable<T[]> Chunk<T>(this IEnumerable<T> items, int size);
    static IEnumerable<(int Index, T Item)> Index<T>(this IEnumerable<T> items);
    static IEnumerable<(T First, U Second)> Zip<T, U>(this IEnumerable<T> items, IEnumerable<U> others);
    static IEnumerable<R> Zip<T, U, R>(this IEnumerable<T> items, IEnumerable<U> others, Func<T, U, R> join);
    static IEnumerable<R> Join<T, U, K, R>(
      this IEnumerable<T> items, IEnumerable<U> others, Func<T, K> key, Func<U, K> otherKey, Func<T, U, R> join);
    static IOrderedEnumerable<T> OrderBy<T, K>(this IEnumerable<T> items, Func<T, K> key, object order = null);
    static IOrderedEnumerable<T> OrderByDescending<T, K>(this IEnumerable<T> items, Func<T, K> key, object order = null);
    static IOrderedEnumerable<T> ThenBy<T, K>(this IEnumerable<T> items, Func<T, K> key, object order = null);
    static IOrderedEnumerable<T> ThenByDescending<T, K>(this IEnumerable<T> items, Func<T, K> key, object order = null);
    static IOrderedEnumerable<T> Order<T>(this IEnumerable<T> items, object order = null);
    static IEnumerable<IGrouping<K, T>> GroupBy<T, K>(this IEnumerable<T> items, Func<T, K> key, IEqualityComparer<K> same = null);
    static IEnumerable<IGrouping<K, U>> GroupBy<T, K, U>(this IEnumerable<T> items, Func<T, K> key, Func<T, U> map);
    static IEnumerable<R> GroupBy<T, K, R>(this IEnumerable<T> items, Func<T, K> key, Func<K, IEnumerable<T>, R> map);

    static T First<T>(this IEnumerable<T> items, Func<T, bool> test = null);
    static T FirstOrDefault<T>(this IEnumerable<T> items, Func<T, bool> test = null);
    static T Last<T>(this IEnumerable<T> items, Func<T, bool> test = null);
    static T LastOrDefault<T>(this IEnumerable<T> items, Func<T, bool> test = null);
    static T Single<T>(this IEnumerable<T> items, Func<T, bool> test = null);
    static T SingleOrDefault<T>(this IEnumerable<T> items, Func<T, bool> test = null);
    static T ElementAt<T>(this IEnumerable<T> items, Index index);
    static T ElementAtOrDefault<T>(this IEnumerable<T> items, Index index);
    static T Min<T>(this IEnumerable<T> items);
    static U Min<T, U>(this IEnumerable<T> items, Func<T, U> map);
    static T MinBy<T, K>(this IEnumerable<T> items, Func<T, K> key);
    static T Max<T>(this IEnumerable<T> items);
    static U Max<T, U>(this IEnumerable<T> items, Func<T, U> map);
    static T MaxBy<T, K>(this IEnumerable<T> items, Func<T, K> key);
    static T Sum<T>(this IEnumerable<T> items);
    static U Sum<T, U>(this IEnumerable<T> items, Func<T, U> map);
    static double Average<T, U>(this IEnumerable<T> items, Func<T, U> map);
    static T Aggregate<T>(this IEnumerable<T> items, Func<T, T, T> step);
    static U Aggregate<T, U>(this IEnumerable<T> items, U seed, Func<U, T, U> step);
    static bool Any<T>(this IEnumerable<T> items, Func<T, bool> test = null);
    static bool All<T>(this IEnumerable<T> items, Func<T, bool> test = null);
    static int Count<T>(this IEnumerable<T> items, Func<T, bool> test = null);
    static bool Contains<T>(this IEnumerable<T> items, params object[] rest);
    static bool SequenceEqual<T>(this IEnumerable<T> items, params object[] rest);

    static T[] ToArray<T>(this IEnumerable<T> items);
    static List<T> ToList<T>(this IEnumerable<T> items);
    static HashSet<T> ToHashSet<T>(this IEnumerable<T> items, object same = null);
    static IQueryable<T> AsQueryable<T>(this IEnumerable<T> items);
    static Dictionary<K, T> ToDictionary<T, K>(this IEnumerable<T> items, Func<T, K> key, IEqualityComparer<K> same = null);
    static Dictionary<K, V> ToDictionary<T, K, V>(this IEnumerable<T> items, Func<T, K> key, Func<T, V> value, object same = null);
    static ILookup<K, T> ToLookup<T, K>(this IEnumerable<T> items, Func<T, K> key);
    static IEnumerable<T> Empty<T>();
    static IEnumerable<T> Repeat<T>(T item, int count);
    static IEnumerable<int> Range();
  }

  class Queryable {
    static IQueryable<T> Where<T>(this IQueryable<T> items, Func<T, bool> test);
    static IQueryable<U> Select<T, U>(this IQueryable<T> items, Func<T, U> map);
    static IQueryable<T> Skip<T>(this IQueryable<T> items, int count);
    static IQueryable<T> Take<T>(this IQueryable<T> items, int count);
    static IOrderedQueryable<T> OrderBy<T, K>(this IQueryable<T> items, Func<T, K> key);
    static IOrderedQueryable<T> OrderByDescending<T, K>(this IQueryable<T> items, Func<T, K> key);
    static IOrderedQueryable<T> ThenBy<T, K>(this IQueryable<T> items, Func<T, K> key);
    static IOrderedQueryable<T> ThenByDescending<T, K>(this IQueryable<T> items, Func<T, K> key);
  }
}

namespace System.Linq.Expressions {
  abstract class Expression { Type Type; }
  abstract class LambdaExpression : Expression { Expression Body; }
  // A lambda is given for it as for the delegate.
  class Expression<F> : LambdaExpression, F { F Compile(); }
}
