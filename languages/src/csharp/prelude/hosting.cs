// Hosts and their builders, which applications give extension methods of their own.

using Microsoft.AspNetCore.Http;
using Microsoft.AspNetCore.Routing;
using Microsoft.Extensions.Configuration;
using Microsoft.Extensions.DependencyInjection;
using Microsoft.Extensions.Hosting;
using Microsoft.Extensions.Logging;

namespace Microsoft.Extensions.DependencyInjection {
  interface IServiceCollection : IList<ServiceDescriptor> {
    IServiceCollection AddSingleton(); IServiceCollection AddScoped(); IServiceCollection AddTransient();
    IServiceCollection AddLogging(); ServiceProvider BuildServiceProvider(); IHttpClientBuilder AddHttpClient();
  }
  class ServiceCollection : IServiceCollection {}
  class ServiceProvider : IServiceProvider, IDisposable {}
  interface IServiceScope : IDisposable { IServiceProvider ServiceProvider { get; } }
  interface IHttpClientBuilder { IServiceCollection Services { get; } }
  class Services {
    static T GetService<T>(this object provider); static T GetRequiredService<T>(this object provider);
    static T GetRequiredKeyedService<T>(this object provider, object key);
    static IEnumerable<T> GetServices<T>(this object provider); static IServiceScope CreateScope(this IServiceProvider provider);
    static IServiceCollection AddSingleton<T>(this IServiceCollection services, Func<IServiceProvider, T> make = null);
    static IServiceCollection AddScoped<T>(this IServiceCollection services, Func<IServiceProvider, T> make = null);
    static IServiceCollection AddTransient<T>(this IServiceCollection services, Func<IServiceProvider, T> make = null);
    static IServiceCollection Configure<T>(this IServiceCollection services, Action<T> change);
  }
}

namespace Microsoft.Extensions.Configuration {
  interface IConfiguration {
    string this[string key] { get; } IConfigurationSection GetSection(); IConfigurationSection GetRequiredSection();
    T Get<T>(); T GetValue<T>();
  }
  interface IConfigurationSection : IConfiguration { string Value { get; } }
  interface IConfigurationRoot : IConfiguration {}
  interface IConfigurationBuilder { IConfigurationRoot Build(); }
  class ConfigurationBuilder : IConfigurationBuilder {}
  class ConfigurationManager : IConfigurationRoot, IConfigurationBuilder {}
}

namespace Microsoft.Extensions.Logging {
  interface ILogger {}
  interface ILogger<out T> : ILogger {}
  interface ILoggingBuilder { IServiceCollection Services { get; } }
}

namespace Microsoft.Extensions.Hosting {
  interface IHost : IDisposable { IServiceProvider Services { get; } }
  interface IHostEnvironment {}
  interface IHostBuilder { IHost Build(); }
  interface IHostApplicationBuilder {
    IServiceCollection Services { get; } ConfigurationManager Configuration { get; }
    IHostEnvironment Environment { get; } ILoggingBuilder Logging { get; }
  }
  class HostApplicationBuilder : IHostApplicationBuilder { IHost Build(); }
  class Host { static HostApplicationBuilder CreateApplicationBuilder(); static IHostBuilder CreateDefaultBuilder(); }
}

namespace Microsoft.AspNetCore.Builder {
  interface IApplicationBuilder { IServiceProvider ApplicationServices { get; } }
  interface IEndpointConventionBuilder {}
  class WebApplicationBuilder : IHostApplicationBuilder { IHostBuilder Host; WebApplication Build(); }
  class WebApplication : IHost, IApplicationBuilder, IEndpointRouteBuilder {
    IConfiguration Configuration; IHostEnvironment Environment; ILogger Logger;
    static WebApplicationBuilder CreateBuilder(); static WebApplicationBuilder CreateSlimBuilder();
  }
  class RouteHandlerBuilder : IEndpointConventionBuilder {}
}

namespace Microsoft.AspNetCore.Routing {
  using Microsoft.AspNetCore.Builder;
  interface IEndpointRouteBuilder {
    RouteGroupBuilder MapGroup(); RouteHandlerBuilder MapGet(); RouteHandlerBuilder MapPost();
    RouteHandlerBuilder MapPut(); RouteHandlerBuilder MapDelete();
  }
  class RouteGroupBuilder : IEndpointRouteBuilder, IEndpointConventionBuilder {}
}

namespace Microsoft.AspNetCore.Http {
  abstract class HttpContext { HttpRequest Request; HttpResponse Response; IServiceProvider RequestServices; }
  abstract class HttpRequest { HttpContext HttpContext; }
  abstract class HttpResponse { HttpContext HttpContext; }
}
