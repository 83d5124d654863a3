using System.Collections;
using System.Reflection;

namespace System {
  delegate void Action();
  delegate void Action<A>(A a);
  delegate void Action<A, B>(A a, B b);
  delegate void Action<A, B, C>(A a, B b, C c);
  delegate void Action<A, B, C, D>(A a, B b, C c, D d);
  delegate void Action<A, B, C, D, E>(A a, B b, C c, D d, E e);
  delegate R Func<R>();
  delegate R Func<A, R>(A a);
  delegate R Func<A, B, R>(A a, B b);
  delegate R Func<A, B, C, R>(A a, B b, C c);
  delegate R Func<A, B, C, D, R>(A a, B b, C c, D d);
  delegate R Func<A, B, C, D, E, R>(A a, B b, C c, D d, E e);
  delegate bool Predicate<T>(T item);
  delegate int Comparison<T>(T one, T other);
  delegate R Converter<T, R>(T item);
  delegate void EventHandler(object sender, EventArgs arguments);
  delegate void EventHandler<T>(object sender, T arguments);

  interface IDisposable { int _complete; void Dispose(); }
  interface IAsyncDisposable { int _complete; ValueTask DisposeAsync(); }
  interface ICloneable { int _complete; object Clone(); }
  interface IComparable { int _complete; int CompareTo(object other); }
  interface IComparable<in T> { int _complete; int CompareTo(T other); }
  interface IEquatable<T> { int _complete; bool Equals(T other); }
  interface IFormattable { int _complete; string ToString(string format, IFormatProvider provider); }
  interface IFormatProvider { int _complete; object GetFormat(Type type); }
  interface IConvertible { int _complete; }
  interface IServiceProvider { int _complete; object GetService(Type type); }
  interface IProgress<in T> { int _complete; void Report(T value); }
  interface IObserver<in T> { int _complete; void OnNext(T value); void OnError(Exception error); void OnCompleted(); }
  interface IObservable<out T> { int _complete; IDisposable Subscribe(IObserver<T> observer); }

  abstract class Attribute { int _complete; object TypeId; bool Match(object other); bool IsDefaultAttribute(); static Attribute GetCustomAttribute(); static Attribute[] GetCustomAttributes(); static bool IsDefined(); }
  abstract class EventArgs { int _complete; static EventArgs Empty; }
  abstract class Exception { string Message, StackTrace, Source; Exception InnerException; IDictionary Data; Exception GetBaseException(); }
  class AggregateException : Exception { IReadOnlyList<Exception> InnerExceptions; AggregateException Flatten(); }
  abstract class ArgumentException : Exception { string ParamName; }
  class ArgumentNullException : ArgumentException {}
  class ArgumentOutOfRangeException : ArgumentException {}
  abstract class InvalidOperationException : Exception {}
  class NotSupportedException : Exception {}
  class NotImplementedException : Exception {}
  class FormatException : Exception {}

  class Lazy<T> { Lazy(Func<T> make, params object[] options); T Value; }
  class WeakReference<T> { bool TryGetTarget(out T target); }
  class Tuple<A> { A Item1; }
  class Tuple { static Tuple<A> Create<A>(A a); static Tuple<A, B> Create<A, B>(A a, B b); static Tuple<A, B, C> Create<A, B, C>(A a, B b, C c); }
  class Tuple<A, B> { A Item1; B Item2; void Deconstruct(out A a, out B b); }
  class Tuple<A, B, C> { A Item1; B Item2; C Item3; void Deconstruct(out A a, out B b, out C c); }
  class Activator { static T CreateInstance<T>(); static object CreateInstance(Type type, params object[] arguments); }
  class Nullable { static Type GetUnderlyingType(); }

  class _Span<T, S> : _RefStruct {
    int Length; T this[Index index] { get; } S this[Range range] { get; } S Slice(); S Trim();
    T[] ToArray(); IEnumerator<T> GetEnumerator(); static S Empty; int IndexOf();
  }
  struct Span<T> : _Span<T, Span<T>> { static implicit operator Span<T>(T[] items); }
  struct ReadOnlySpan<T> : _Span<T, ReadOnlySpan<T>> {
    static implicit operator ReadOnlySpan<T>(T[] items); static implicit operator ReadOnlySpan<T>(Span<T> items);
    static implicit operator ReadOnlySpan<T>(string text);
  }
  struct Memory<T> { Span<T> Span; Memory<T> Slice(); static implicit operator Memory<T>(T[] items); }
  struct ReadOnlyMemory<T> {
    ReadOnlySpan<T> Span; ReadOnlyMemory<T> Slice(); static implicit operator ReadOnlyMemory<T>(T[] items);
    static implicit operator ReadOnlyMemory<T>(Memory<T> items);
  }
  class MemoryExtensions {
    static Span<T> AsSpan<T>(this T[] items, params object[] range);
    static ReadOnlySpan<char> AsSpan(this string text, params object[] range);
  }

  class _Moment<T> : _Ordered<T>, IComparable, IFormattable {
    static T Now, UtcNow, Today, MinValue, MaxValue, UnixEpoch; static T Parse(); static T ParseExact();
    int Year, Month, Day, Hour, Minute, Second, Millisecond; long Ticks; DateTime Date; TimeSpan TimeOfDay;
    T Add(); T AddYears(); T AddMonths(); T AddDays(); T AddHours(); T AddMinutes(); T AddSeconds();
    T AddMilliseconds(); T AddTicks(); T ToLocalTime(); T ToUniversalTime();
    static T operator +(T left, TimeSpan right); static TimeSpan operator -(T left, T right);
  }
  struct DateTime : _Moment<DateTime> { static DateTime SpecifyKind(); }
  struct DateTimeOffset : _Moment<DateTimeOffset> {
    DateTime DateTime, UtcDateTime, LocalDateTime; TimeSpan Offset; DateTimeOffset ToOffset();
    static implicit operator DateTimeOffset(DateTime moment);
  }
  struct TimeSpan : _Ordered<TimeSpan>, IComparable, IFormattable {
    static TimeSpan Zero, MinValue, MaxValue; long Ticks; double TotalSeconds, TotalMilliseconds;
    static TimeSpan FromDays(); static TimeSpan FromHours(); static TimeSpan FromMinutes(); static TimeSpan Parse();
    static TimeSpan FromSeconds(); static TimeSpan FromMilliseconds(); static TimeSpan FromTicks();
    static TimeSpan operator +(TimeSpan left, object right);
  }
  struct Guid : _Ordered<Guid>, IComparable, IFormattable { static Guid Empty; static Guid NewGuid(); static Guid Parse(); }
  class Uri { string OriginalString, AbsoluteUri, AbsolutePath, Host; }
  class Random { int Next(); double NextDouble(); static Random Shared; }

  class Math {
    static T Min<T>(T one, T other); static T Max<T>(T one, T other); static T Abs<T>(T value);
    static T Clamp<T>(T value, T least, T most); static double Pow(); static double Sqrt();
    static T Round<T>(T value, params object[] how); static T Floor<T>(T value); static T Ceiling<T>(T value);
  }
  class Convert {
    static string ToString(); static string ToBase64String(); static byte[] FromBase64String();
    static bool ToBoolean(); static byte ToByte(); static char ToChar(); static short ToInt16();
    static int ToInt32(); static long ToInt64(); static uint ToUInt32(); static ulong ToUInt64();
    static float ToSingle(); static double ToDouble(); static decimal ToDecimal();
    static DateTime ToDateTime(); static object ChangeType();
  }
  class Environment { static string NewLine; static string GetEnvironmentVariable(); }
  class Console { static TextWriter Out, Error; static TextReader In; static string ReadLine(); }
}

namespace System.Reflection {
  abstract class MemberInfo : ICustomAttributeProvider { string Name; Type DeclaringType, ReflectedType; }
  interface ICustomAttributeProvider {}
  abstract class PropertyInfo : MemberInfo {
    Type PropertyType; MethodInfo GetMethod, SetMethod; object GetValue();
    MethodInfo GetGetMethod(); MethodInfo GetSetMethod(); ParameterInfo[] GetIndexParameters();
  }
  abstract class FieldInfo : MemberInfo { Type FieldType; object GetValue(); }
  abstract class MethodBase : MemberInfo { ParameterInfo[] GetParameters(); object Invoke(); }
  abstract class MethodInfo : MethodBase { Type ReturnType; MethodInfo MakeGenericMethod(); Type[] GetGenericArguments(); }
  abstract class ConstructorInfo : MethodBase {}
  abstract class TypeInfo : Type { Type AsType(); }
  class ParameterInfo : ICustomAttributeProvider { string Name; Type ParameterType; }
  class Assembly : ICustomAttributeProvider { Type[] GetTypes(); Type[] GetExportedTypes(); static Assembly GetExecutingAssembly(); }
  class Extensions {
    static TypeInfo GetTypeInfo(this Type type);
    static T GetCustomAttribute<T>(this ICustomAttributeProvider holder, bool inherit = true);
    static IEnumerable<T> GetCustomAttributes<T>(this ICustomAttributeProvider holder, bool inherit = true);
  }
}

namespace System.Runtime.CompilerServices {
  class Unsafe { static T As<T>(object value); }
}

namespace System.Buffers {
  class ArrayPool<T> { static ArrayPool<T> Shared; T[] Rent(); }
}
