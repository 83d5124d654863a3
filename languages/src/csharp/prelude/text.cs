using System.Text;

namespace System.Text {
  class StringBuilder {
    int Length; char this[int index] { get; } StringBuilder Append(); StringBuilder AppendLine();
    StringBuilder AppendFormat(); StringBuilder Insert(); StringBuilder Replace(); StringBuilder Clear();
  }
  abstract class Encoding { static Encoding UTF8, ASCII, Unicode, Default; byte[] GetBytes(); string GetString(); }
}

namespace System.Text.RegularExpressions {
  class Regex { Match Match(); IReadOnlyList<Match> Matches(); string Replace(); string[] Split(); bool IsMatch(); }
  class Group { string Value; int Index, Length; bool Success; }
  class Match : Group { GroupCollection Groups; }
  class GroupCollection : IReadOnlyCollection<Group> { Group this[object key] { get; } }
}

namespace System.Text.Json {
  class JsonSerializer { static string Serialize(); static T Deserialize<T>(); static ValueTask<T> DeserializeAsync<T>(); }
}

namespace System.Globalization {
  class CultureInfo : IFormatProvider, ICloneable {
    static CultureInfo InvariantCulture, CurrentCulture, CurrentUICulture; string Name; CultureInfo Parent;
    static CultureInfo GetCultureInfo();
  }
}

namespace System.IO {
  abstract class Stream : IDisposable, IAsyncDisposable { long Length, Position; int Read(); Task<int> ReadAsync(); static Stream Null; }
  class MemoryStream : Stream { byte[] ToArray(); }
  class FileStream : Stream {}
  abstract class TextWriter : IDisposable, IAsyncDisposable { string NewLine; static TextWriter Null; static TextWriter Synchronized(); }
  class StringWriter : TextWriter { StringBuilder GetStringBuilder(); }
  class StreamWriter : TextWriter {}
  abstract class TextReader : IDisposable { string ReadLine(); string ReadToEnd(); Task<string> ReadToEndAsync(); int Read(); }
  class StringReader : TextReader {}
  class StreamReader : TextReader {}
  class File {
    static string ReadAllText(); static string[] ReadAllLines(); static byte[] ReadAllBytes();
    static Task<string> ReadAllTextAsync(); static FileStream Open(); static FileStream OpenRead();
    static FileStream Create(); static StreamReader OpenText(); static StreamWriter CreateText();
  }
  class Path {
    static string Combine(); static string GetFileName(); static string GetFullPath(); static string GetTempPath();
    static string GetDirectoryName(); static string GetExtension(); static string GetFileNameWithoutExtension();
  }
}
