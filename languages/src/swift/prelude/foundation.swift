// Foundation, Dispatch and the test libraries: the types that are most often extended, and the
// functions that hand back what they are given.

typealias TimeInterval = Double
protocol LocalizedError: Error { var $complete: Void { get } }

struct Data: RandomAccessCollection, MutableCollection, RangeReplaceableCollection, ContiguousBytes,
    Hashable, Codable, Sendable {
    typealias Element = UInt8
    init(_ bytes: Sequence<UInt8>) {}
    func append(_ other: Data) {}
    func base64EncodedString() -> String {}
}
struct URL: Hashable, Codable, Sendable {
    var absoluteString: String
    var path: String
    var host: String?
    var lastPathComponent: String
    var pathExtension: String
    func appendingPathComponent(_ component: String, isDirectory: Bool = false) -> URL {}
    func appendingPathExtension(_ suffix: String) -> URL {}
    func deletingLastPathComponent() -> URL {}
}
struct Date: Comparable, Hashable, Codable, Sendable {
    static var now: Date
    func addingTimeInterval(_ interval: Double) -> Date {}
    func timeIntervalSince(_ other: Date) -> Double {}
}
struct UUID: Hashable, Codable, Sendable { var uuidString: String }

class NSObject: Hashable {}
class Bundle: NSObject {
    static var main: Bundle
    func url(forResource: String?, withExtension: String?) -> URL? {}
}
class FileManager: NSObject {
    static var `default`: FileManager
    var temporaryDirectory: URL
}
class NotificationCenter: NSObject { static var `default`: NotificationCenter }
class ProcessInfo: NSObject {
    static var processInfo: ProcessInfo
    var environment: [String: String]
}
class UserDefaults: NSObject { static var standard: UserDefaults }
class URLSession: NSObject {
    static var shared: URLSession
    var configuration: URLSessionConfiguration
}
class URLSessionConfiguration: NSObject {
    static var `default`: URLSessionConfiguration
    static var ephemeral: URLSessionConfiguration
}
class JSONDecoder { func decode<T>(_ type: T.Type, from: Data) -> T {} }
class JSONEncoder { func encode(_ value: Encodable) -> Data {} }
class PropertyListDecoder { func decode<T>(_ type: T.Type, from: Data) -> T {} }

class DispatchQueue: NSObject {
    static var main: DispatchQueue
    static func global(qos: Any = 0) -> DispatchQueue {}
    func async(group: DispatchGroup? = nil, qos: Any = 0, flags: Any = 0, execute: () -> Void) {}
    func sync<T>(flags: Any = 0, execute: () -> T) -> T {}
}

func XCTUnwrap<T>(_ value: T?, _ message: String = "") -> T {}
func XCTAssertEqual<T>(_ one: T, _ other: T, _ message: String = "", file: Any = 0, line: Any = 0) {}
func XCTAssertNotEqual<T>(_ one: T, _ other: T, _ message: String = "", file: Any = 0, line: Any = 0) {}
func XCTAssertThrowsError(_ value: Any, _ message: String = "", _ handler: (Error) -> Void = {}) {}
macro require<T>(_ value: T?, _ comment: Any = 0) -> T
