// Common packages, as far as they hand back what they were given.

namespace Xunit {
  class Assert {
    static T Single<T>(IEnumerable<T> items, Predicate<T> test = null); static T IsType<T>(); static T IsAssignableFrom<T>();
    static T Throws<T>(); static T ThrowsAny<T>(); static Task<T> ThrowsAsync<T>(); static Task<T> ThrowsAnyAsync<T>();
    static void All<T>(IEnumerable<T> items, Action<T> check); static void Collection<T>(IEnumerable<T> items, params Action<T>[] checks);
    static void Contains<T>(IEnumerable<T> items, Predicate<T> test); static void DoesNotContain<T>(IEnumerable<T> items, Predicate<T> test);
  }
  class TheoryData<A> { void Add(A a); }
  class TheoryData<A, B> { void Add(A a, B b); }
  class TheoryData<A, B, C> { void Add(A a, B b, C c); }
  interface IClassFixture<T> { int _complete; }
  interface IAsyncLifetime { int _complete; Task InitializeAsync(); Task DisposeAsync(); }
}

namespace NUnit.Framework {
  class Assert { static T Throws<T>(); static T ThrowsAsync<T>(); static T Catch<T>(); }
}

namespace Microsoft.VisualStudio.TestTools.UnitTesting {
  class Assert {
    static T ThrowsException<T>(); static Task<T> ThrowsExceptionAsync<T>(); static T Throws<T>();
    static T ThrowsExactly<T>(); static Task<T> ThrowsAsync<T>(); static Task<T> ThrowsExactlyAsync<T>();
  }
}

namespace Moq {
  class Mock { static T Of<T>(); static Mock<T> Get<T>(T mocked); }
  class Mock<T> : Mock { T Object; ISetup<T> Setup(Action<T> call); ISetup<T> SetupGet(Action<T> read); void Verify(Action<T> call, params object[] times); }
  class It { static T IsAny<T>(); static T Is<T>(Predicate<T> test); }
}

namespace NSubstitute {
  class Substitute {
    static T For<T>(); static T Received<T>(this T substitute, int times = 1); static T DidNotReceive<T>(this T substitute);
    static T ReceivedWithAnyArgs<T>(this T substitute, int times = 1); static WhenCalled When<T>(this T substitute, Action<T> call);
  }
  class Arg { static T Any<T>(); static T Is<T>(Predicate<T> test); }
}

namespace FakeItEasy {
  class A { static T Fake<T>(); static T Dummy<T>(); }
}

namespace FluentAssertions {
  class _Which<T> { T Which, Subject; }
  class ObjectAssertions { _Which<T> BeOfType<T>(); _Which<T> BeAssignableTo<T>(); }
  class Assertions { static ObjectAssertions Should(this object value); static T As<T>(this object value); }
}

namespace Newtonsoft.Json {
  class JsonConvert { static string SerializeObject(); static T DeserializeObject<T>(); }
}

namespace Shouldly {
  class Should {
    static T Throw<T>(); static T ShouldBeOfType<T>(this object value); static T ShouldNotBeNull<T>(this T value);
    static T ShouldHaveSingleItem<T>(this IEnumerable<T> items);
  }
}

namespace Microsoft.Extensions.Options {
  interface IOptions<T> { T Value { get; } }
  interface IOptionsSnapshot<T> : IOptions<T> {}
  interface IOptionsMonitor<T> { T CurrentValue { get; } }
}

namespace Microsoft.EntityFrameworkCore {
  class DbSet<T> : IQueryable<T> { T Find(); ValueTask<T> FindAsync(); }
  class EntityFrameworkQueryableExtensions {
    static IQueryable<T> AsNoTracking<T>(this IQueryable<T> items);
    static IQueryable<T> Include<T>(this IQueryable<T> items, Action<T> path);
    static Task<List<T>> ToListAsync<T>(this IQueryable<T> items, CancellationToken token = default);
    static Task<T> FirstOrDefaultAsync<T>(this IQueryable<T> items, Func<T, bool> test = null, CancellationToken token = default);
    static Task<T> SingleOrDefaultAsync<T>(this IQueryable<T> items, Func<T, bool> test = null, CancellationToken token = default);
  }
}
