// The standard library, as far as the repository's own types pass through it.
//
// A name that starts with `$` is one that the adapter or the resolver asks for. A protocol here
// lists what its extensions add too, and `$complete` says that it adds nothing more.

protocol `Any` { var $complete: Void { get } }
protocol AnyObject { var $complete: Void { get } }
protocol Sendable { var $complete: Void { get } }
protocol Equatable { var $complete: Void { get } }
protocol Comparable: Equatable { var $complete: Void { get } }
protocol Hashable: Equatable {
    var $complete: Void { get }
    var hashValue: Int { get }
    func hash(into: Hasher)
}
protocol Identifiable { var $complete: Void { get } }
protocol Encodable {
    var $complete: Void { get }
    func encode(to: Encoder)
}
protocol Decodable {
    var $complete: Void { get }
    init(from: Decoder)
}
protocol Codable: Decodable, Encodable { var $complete: Void { get } }
protocol Error: Sendable {
    var $complete: Void { get }
    var localizedDescription: String { get }
}
protocol CustomStringConvertible {
    var $complete: Void { get }
    var description: String { get }
}
protocol CustomDebugStringConvertible {
    var $complete: Void { get }
    var debugDescription: String { get }
}
protocol LosslessStringConvertible: CustomStringConvertible {
    var $complete: Void { get }
    init(_ description: String)
}
protocol CaseIterable {
    var $complete: Void { get }
    static var allCases: [Self] { get }
}
protocol RawRepresentable<RawValue> {
    var $complete: Void { get }
    var rawValue: RawValue { get }
    init(rawValue: RawValue)
}
protocol OptionSet: RawRepresentable, Equatable, ExpressibleByArrayLiteral {
    var $item: Self { get }
    func contains(_ member: Self) -> Bool
    func insert(_ member: Self)
    func remove(_ member: Self) -> Self?
    func union(_ other: Self) -> Self
    func intersection(_ other: Self) -> Self
    func subtracting(_ other: Self) -> Self
}
struct Void { var $complete: Void }
enum Never: Error {}

// What an enum inherits from the type of its raw values.
protocol $Raw<RawValue>: RawRepresentable, Hashable { var $complete: Void { get } }

protocol ExpressibleByIntegerLiteral { var $complete: Void { get } }
protocol ExpressibleByFloatLiteral { var $complete: Void { get } }
protocol ExpressibleByUnicodeScalarLiteral { var $complete: Void { get } }
protocol ExpressibleByStringLiteral: ExpressibleByUnicodeScalarLiteral { var $complete: Void { get } }
protocol ExpressibleByStringInterpolation: ExpressibleByStringLiteral { var $complete: Void { get } }
protocol ExpressibleByArrayLiteral { var $complete: Void { get } }
protocol ExpressibleByDictionaryLiteral { var $complete: Void { get } }

// Literals as arguments. Each has its usual type, and fits whatever conforms to its `$literal`.
protocol $Primitive {}
struct $Integer: Int, $Primitive {
    var $converted: Int
    var $literal: ExpressibleByIntegerLiteral
}
struct $Float: Double, $Primitive {
    var $converted: Double
    var $literal: ExpressibleByFloatLiteral
}
struct $String: String, $Primitive {
    var $converted: String
    var $literal: ExpressibleByUnicodeScalarLiteral
}
struct $Array<Element>: Array<Element> { var $literal: ExpressibleByArrayLiteral }
struct $Dictionary<Key, Value>: Dictionary<Key, Value> { var $literal: ExpressibleByDictionaryLiteral }

protocol $Plain: Hashable, Codable, Sendable, LosslessStringConvertible { var $raw: $Raw<Self> { get } }
protocol Numeric: Equatable, ExpressibleByIntegerLiteral {}
protocol SignedNumeric: Numeric {}
protocol Strideable: Comparable {}
protocol BinaryInteger: Numeric, Strideable, $Plain, CVarArg {}
protocol FixedWidthInteger: BinaryInteger {
    static var max: Self { get }
    static var min: Self { get }
}
protocol SignedInteger: BinaryInteger, SignedNumeric {}
protocol UnsignedInteger: BinaryInteger {}
protocol FloatingPoint: SignedNumeric, Strideable, $Plain, CVarArg { func rounded() -> Self }
protocol BinaryFloatingPoint: FloatingPoint, ExpressibleByFloatLiteral {}
protocol CVarArg {}
struct Bool: $Plain {}
struct Int: FixedWidthInteger, SignedInteger {}
struct Int8: FixedWidthInteger, SignedInteger {}
struct Int16: FixedWidthInteger, SignedInteger {}
struct Int32: FixedWidthInteger, SignedInteger {}
struct Int64: FixedWidthInteger, SignedInteger {}
struct UInt: FixedWidthInteger, UnsignedInteger {}
struct UInt8: FixedWidthInteger, UnsignedInteger {}
struct UInt16: FixedWidthInteger, UnsignedInteger {}
struct UInt32: FixedWidthInteger, UnsignedInteger {}
struct UInt64: FixedWidthInteger, UnsignedInteger {}
struct Float: BinaryFloatingPoint {}
struct Double: BinaryFloatingPoint {}

enum Optional<Wrapped> {
    case none
    case some(Wrapped)
    var $wrapped: Wrapped
    static func $from(_ value: Wrapped) {}
    func map<U>(_ transform: (Wrapped) -> U) -> U? {}
    func flatMap<U>(_ transform: (Wrapped) -> U?) -> U? {}
}

enum Result<Success, Failure: Error> {
    case success(Success)
    case failure(Failure)
    init(catching: () -> Success) {}
    func get() -> Success {}
    func map<U>(_ transform: (Success) -> U) -> Result<U, Failure> {}
    func mapError<E>(_ transform: (Failure) -> E) -> Result<Success, E> {}
    func flatMap<U>(_ transform: (Success) -> Result<U, Failure>) -> Result<U, Failure> {}
    func flatMapError<E>(_ transform: (Failure) -> Result<Success, E>) -> Result<Success, E> {}
}

struct Task<Success, Failure> {
    init(priority: TaskPriority? = nil, operation: () -> Success) {}
    static func detached<T>(priority: TaskPriority? = nil, operation: () -> T) -> Task<T, Failure> {}
    var value: Success
    var result: Result<Success, Failure>
}
struct CheckedContinuation<T, E> {
    func resume(returning: T) {}
    func resume(throwing: E) {}
    func resume(with: Result<T, E>) {}
}
func withCheckedContinuation<T>(_ body: (CheckedContinuation<T, Never>) -> Void) -> T {}
func withCheckedThrowingContinuation<T>(_ body: (CheckedContinuation<T, Error>) -> Void) -> T {}
func withTaskCancellationHandler<T>(operation: () -> T, onCancel: () -> Void) -> T {}
func withExtendedLifetime<T, R>(_ value: T, _ body: () -> R) -> R {}

func min<T>(_ first: T, _ others: T...) -> T {}
func max<T>(_ first: T, _ others: T...) -> T {}
func abs<T>(_ value: T) -> T {}
func print(_ items: Any..., separator: String = "", terminator: String = "") {}
func assert(_ condition: Bool, _ message: String = "") {}
func precondition(_ condition: Bool, _ message: String = "") {}
func fatalError(_ message: String = "") -> Never {}

struct KeyedDecodingContainer<Key> {
    func decode<T>(_ type: T.Type, forKey: Key) -> T {}
    func decodeIfPresent<T>(_ type: T.Type, forKey: Key) -> T? {}
    func contains(_ key: Key) -> Bool {}
}
struct KeyedEncodingContainer<Key> {
    func encode(_ value: Any, forKey: Key) {}
    func encodeIfPresent(_ value: Any, forKey: Key) {}
}
protocol SingleValueDecodingContainer { func decode<T>(_ type: T.Type) -> T }
protocol Decoder {
    func container<Key>(keyedBy: Key.Type) -> KeyedDecodingContainer<Key>
    func singleValueContainer() -> SingleValueDecodingContainer
}
protocol Encoder { func container<Key>(keyedBy: Key.Type) -> KeyedEncodingContainer<Key> }

