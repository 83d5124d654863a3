// Signatures of the standard library, as far as they carry types. Everything is public. A method
// without parameters stands for all its overloads. A type lists the supertypes that matter to
// overloads, and a class is abstract if libraries extend it. `_complete` marks a type that lists
// all its members. This file has the types that the language itself names, which are in `System`.

using System.Collections;
using System.Collections.Immutable;
using System.Collections.ObjectModel;
using System.Reflection;

class Object {
  int _complete; bool Equals(object other); static bool Equals(object one, object other);
  int GetHashCode(); string ToString(); Type GetType(); object MemberwiseClone();
  static bool ReferenceEquals(object one, object other);
}
abstract class _Primitive { int _complete; }
class Void : _Primitive {}
class _RefStruct { int _complete; }
abstract class ValueType { int _complete; }

// `T?` is `_nullable`, and what is behind `?.` is `_present`.
abstract class _Struct<T> : ValueType, _Primitive { int _complete; Nullable<T> _nullable; }
class Nullable<T> : ValueType {
  int _complete; T _present; T Value; bool HasValue; T GetValueOrDefault();
  static implicit operator Nullable<T>(T value);
  static Nullable<T> operator +(Nullable<T> left, object right);
}
abstract class Enum : ValueType, IComparable, IConvertible, IFormattable {
  int _complete; bool HasFlag(Enum flag); string ToString(string format); TypeCode GetTypeCode();
  static T Parse<T>(string name, bool ignoreCase = false); static object Parse(Type type, params object[] name);
  static bool TryParse<T>(string name, out T result);
  static bool TryParse<T>(string name, bool ignoreCase, out T result);
  static T[] GetValues<T>(); static Array GetValues(Type type); static string[] GetNames();
  static string GetName(); static bool IsDefined(); static object ToObject();
  static Type GetUnderlyingType(); static string Format();
}
class _Enum<T> : _Struct<T>, Enum { int _complete; static T operator +(T left, object right); }

class _Ordered<T> : IComparable<T>, IEquatable<T> {}
// Widening is inheritance.
class _Number : IComparable, IConvertible, IFormattable {
  string ToString(string format); string ToString(IFormatProvider provider);
  static int operator +(int left, int right); static uint operator +(uint left, uint right);
  static long operator +(long left, long right); static ulong operator +(ulong left, ulong right);
  static float operator +(float left, float right); static double operator +(double left, double right);
  static decimal operator +(decimal left, decimal right); static string operator +(object left, string right);
}
struct Decimal : _Ordered<Decimal>, _Number { static decimal MinValue, MaxValue, Zero, One; static decimal Parse(); static bool TryParse(); }
struct Double : _Ordered<Double>, _Number {
  static double MinValue, MaxValue, NaN, Epsilon, PositiveInfinity, NegativeInfinity;
  static double Parse(); static bool TryParse(); static bool IsNaN(); static bool IsInfinity();
}
struct Single : _Ordered<Single>, Double {
  static float MinValue, MaxValue, NaN, Epsilon, PositiveInfinity, NegativeInfinity; static float Parse();
}
struct Int64 : _Ordered<Int64>, Single, Decimal { static long MinValue, MaxValue; static long Parse(); }
struct UInt64 : _Ordered<UInt64>, Single, Decimal { static ulong MinValue, MaxValue; static ulong Parse(); }
struct Int32 : _Ordered<Int32>, Int64 { static int MinValue, MaxValue; static int Parse(); }
struct UInt32 : _Ordered<UInt32>, Int64, UInt64 { static uint MinValue, MaxValue; static uint Parse(); }
struct Int16 : _Ordered<Int16>, Int32 { static short MinValue, MaxValue; static short Parse(); }
struct UInt16 : _Ordered<UInt16>, Int32, UInt32 { static ushort MinValue, MaxValue; static ushort Parse(); }
struct SByte : _Ordered<SByte>, Int16 { static sbyte MinValue, MaxValue; static sbyte Parse(); }
struct Byte : _Ordered<Byte>, Int16, UInt16 { static byte MinValue, MaxValue; static byte Parse(); }
struct Char : _Ordered<Char>, UInt16 {
  static char MinValue, MaxValue; static char ToUpper(); static char ToLower();
  static char ToUpperInvariant(); static char ToLowerInvariant(); static bool IsDigit();
  static bool IsLetter(); static bool IsLetterOrDigit(); static bool IsWhiteSpace();
}
struct Boolean : _Ordered<Boolean>, IComparable, IConvertible { static bool Parse(); static bool operator |(bool left, bool right); }

class String : IEnumerable<char>, IComparable<string>, IEquatable<string>, IComparable, IConvertible, ICloneable {
  static string Empty; int Length; char this[int index] { get; } string this[Range range] { get; }
  static string operator +(string left, object right);
  static string Format(); static string Join(); static string Concat(); static int Compare();
  static int CompareOrdinal(); static bool IsNullOrEmpty(); static bool IsNullOrWhiteSpace();
  string Substring(); string Trim(); string TrimStart(); string TrimEnd(); string Replace();
  string ToLower(); string ToUpper(); string ToLowerInvariant(); string ToUpperInvariant();
  string PadLeft(); string PadRight(); string Insert(); string Remove(); string Normalize();
  string ReplaceLineEndings(); string[] Split(); char[] ToCharArray(); int IndexOf();
  int LastIndexOf(); int IndexOfAny(); bool StartsWith(); bool EndsWith(); bool Contains();
}

abstract class Array : IList, ICloneable {
  int Length, Rank; int GetLength(); object GetValue(); static Array CreateInstance();
  static T[] Empty<T>(); static int IndexOf(); static T Find<T>(T[] items, Func<T, bool> test);
  static T[] FindAll<T>(T[] items, Func<T, bool> test); static bool Exists<T>(T[] items, Func<T, bool> test);
  static void ForEach<T>(T[] items, Action<T> action); static void Sort<T>(T[] items, Comparison<T> order);
  static U[] ConvertAll<T, U>(T[] items, Func<T, U> convert); static ReadOnlyCollection<T> AsReadOnly<T>(T[] items);
}
class _Array<out T> : IList<T>, IReadOnlyList<T>, Array {
  T this[params long[] indices] { get; } T this[Index index] { get; } T[] this[Range range] { get; }
}
class _Grid<T> : Array { T this[params long[] indices] { get; } IEnumerator<T> GetEnumerator(); }
// What `default` and `new()` are, as arguments.
class _Untyped {}
class _Tuple<T> : ValueType, IComparable {}
// What `[a, b]` is, until it is given to something. A span suits it best.
class _Collection<T> : ReadOnlySpan<T>, Span<T>, _Array<T>, List<T>, HashSet<T>, ImmutableArray<T> {}
class _Query<T> : IOrderedEnumerable<T>, IQueryable<T> {}
class _Group<K, T> : IGrouping<K, T> {}

abstract class Delegate { MethodInfo Method; object Target; object DynamicInvoke(); }
class _Delegate<F> : Delegate { F Invoke; F Compile(); static F operator +(object left, object right); }

struct Index { static implicit operator Index(long value); }
struct Range {}

abstract class Type : MemberInfo {
  string FullName, Namespace, AssemblyQualifiedName; Type BaseType; Assembly Assembly;
  Type[] GenericTypeArguments; Type[] GetGenericArguments(); Type[] GetInterfaces(); static Type GetType();
  Type GetElementType(); Type GetGenericTypeDefinition(); Type MakeGenericType(); Type MakeArrayType();
  PropertyInfo GetProperty(); PropertyInfo[] GetProperties(); FieldInfo GetField(); FieldInfo[] GetFields();
  MethodInfo GetMethod(); MethodInfo[] GetMethods(); MemberInfo[] GetMember(); MemberInfo[] GetMembers();
  ConstructorInfo GetConstructor(); ConstructorInfo[] GetConstructors(); bool IsAssignableFrom();
}

// `await` gives `_awaited`.
class Task : IDisposable {
  void _awaited; static Task CompletedTask; AggregateException Exception; TaskStatus Status;
  Task ConfigureAwait(); Task WaitAsync(); _Awaiter<void> GetAwaiter(); static Task Delay();
  static Task<T> FromResult<T>(T result); static Task<T> Run<T>(Func<Task<T>> work, CancellationToken token = default);
  static Task<T> Run<T>(Func<T> work, CancellationToken token = default);
  static Task Run(Action work, CancellationToken token = default);
  static Task<T[]> WhenAll<T>(IEnumerable<Task<T>> tasks); static Task<T[]> WhenAll<T>(params Task<T>[] tasks);
  static Task WhenAll(IEnumerable<Task> tasks); static Task WhenAll(params Task[] tasks);
}
class Task<T> : Task {
  T _awaited; T Result; Task<T> ConfigureAwait(); Task<T> WaitAsync(); _Awaiter<T> GetAwaiter();
  Task<U> ContinueWith<U>(Func<Task<T>, U> next, params object[] options);
}
class _ValueTask : ValueTask {}
class _ValueTask<T> : ValueTask<T> {}
class _Awaiter<T> { T GetResult(); }
