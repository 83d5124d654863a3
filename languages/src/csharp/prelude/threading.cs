namespace System.Threading {
  struct CancellationToken { static CancellationToken None; bool IsCancellationRequested; }
  class CancellationTokenSource : IDisposable { CancellationToken Token; static CancellationTokenSource CreateLinkedTokenSource(); }
  class AsyncLocal<T> { T Value; }
  class ThreadLocal<T> : IDisposable { T Value; }
  class Interlocked { static T Exchange<T>(ref T place, T value); static T CompareExchange<T>(ref T place, T value, T expected); }
  class Volatile { static T Read<T>(ref T place); }
  class Timeout { static TimeSpan InfiniteTimeSpan; static int Infinite; }
}

namespace System.Threading.Tasks {
  struct ValueTask { void _awaited; ValueTask ConfigureAwait(); Task AsTask(); static ValueTask<T> FromResult<T>(T result); }
  struct ValueTask<T> { T _awaited; T Result; ValueTask<T> ConfigureAwait(); ValueTask<T> Preserve(); Task<T> AsTask(); _Awaiter<T> GetAwaiter(); }
  class TaskCompletionSource<T> { Task<T> Task; void SetResult(T result); bool TrySetResult(T result); }
  class Parallel { static void ForEach<T>(IEnumerable<T> items, Action<T> action); }
  class Extensions {
    static IAsyncEnumerable<T> ConfigureAwait<T>(this IAsyncEnumerable<T> items, bool keepsContext);
    static IAsyncEnumerable<T> WithCancellation<T>(this IAsyncEnumerable<T> items, CancellationToken token);
  }
}

namespace System.Threading.Channels {
  class Channel { static Channel<T> CreateBounded<T>(); static Channel<T> CreateUnbounded<T>(); }
  class Channel<T> { ChannelReader<T> Reader; ChannelWriter<T> Writer; }
  class ChannelReader<T> { bool TryRead(out T item); ValueTask<T> ReadAsync(); IAsyncEnumerable<T> ReadAllAsync(); }
  class ChannelWriter<T> { bool TryWrite(T kept); }
}
