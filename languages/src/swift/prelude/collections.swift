// Sequences, collections and strings. `$element` is what a loop over one gives, and `$item`, `$key`
// and `$value` are what its literal is made of.

protocol IteratorProtocol<Element> { func next() -> Element? }
protocol $Iterator<Element>: IteratorProtocol {}

protocol Sequence<Element> {
    var $element: Element { get }
    var $item: Element { get }
    var lazy: [Element] { get }
    func makeIterator() -> $Iterator<Element>
    func map<T>(_ transform: (Element) -> T) -> [T]
    func compactMap<T>(_ transform: (Element) -> T?) -> [T]
    func flatMap<S: Sequence>(_ transform: (Element) -> S) -> [S.Element]
    func filter(_ isIncluded: (Element) -> Bool) -> [Element]
    func forEach(_ body: (Element) -> Void)
    func reduce<R>(_ initial: R, _ next: (R, Element) -> R) -> R
    func reduce<R>(into: R, _ update: (R, Element) -> Void) -> R
    func first(where: (Element) -> Bool) -> Element?
    func contains(_ element: Element) -> Bool
    func contains(where: (Element) -> Bool) -> Bool
    func count(where: (Element) -> Bool) -> Int
    func allSatisfy(_ test: (Element) -> Bool) -> Bool
    func sorted() -> [Element]
    func sorted(by: (Element, Element) -> Bool) -> [Element]
    func min() -> Element?
    func min(by: (Element, Element) -> Bool) -> Element?
    func max() -> Element?
    func max(by: (Element, Element) -> Bool) -> Element?
    func reversed() -> [Element]
    func shuffled() -> [Element]
    func enumerated() -> [(offset: Int, element: Element)]
    func joined() -> Element
    func joined(separator: String) -> String
    func starts(with: Any) -> Bool
}

protocol Collection<Element>: Sequence {
    var first: Element? { get }
    var count: Int { get }
    var isEmpty: Bool { get }
    subscript(position: Index) -> Element { get }
    subscript(bounds: RangeExpression) -> Self { get }
    func randomElement() -> Element?
    func firstIndex(of: Element) -> Index?
    func firstIndex(where: (Element) -> Bool) -> Index?
    func dropFirst(_ count: Int = 1) -> Self
    func dropLast(_ count: Int = 1) -> Self
    func drop(while: (Element) -> Bool) -> Self
    func prefix(_ count: Int) -> Self
    func prefix(while: (Element) -> Bool) -> Self
    func prefix(upTo: Index) -> Self
    func prefix(through: Index) -> Self
    func suffix(_ count: Int) -> Self
    func suffix(from: Index) -> Self
    func split(separator: Element, maxSplits: Int = 0, omittingEmptySubsequences: Bool = true) -> [Self]
    func split(maxSplits: Int = 0, omittingEmptySubsequences: Bool = true, whereSeparator: (Element) -> Bool) -> [Self]
    func popFirst() -> Element?
}

protocol BidirectionalCollection<Element>: Collection {
    var last: Element? { get }
    func last(where: (Element) -> Bool) -> Element?
    func lastIndex(where: (Element) -> Bool) -> Index?
}
protocol RandomAccessCollection<Element>: BidirectionalCollection {}
protocol MutableCollection<Element>: Collection { func sort(by: (Element, Element) -> Bool) }
protocol RangeReplaceableCollection<Element>: Collection {
    func append(_ element: Element)
    func append(contentsOf: Sequence<Element>)
    func insert(_ element: Element, at: Index)
    func remove(at: Index) -> Element
    func removeFirst() -> Element
    func removeLast() -> Element
    func removeAll(where: (Element) -> Bool)
    func popLast() -> Element?
}

protocol $List: RandomAccessCollection, MutableCollection, RangeReplaceableCollection,
    ExpressibleByArrayLiteral, Hashable, Codable, Sendable {
    var indices: Range<Int> { get }
    var startIndex: Int { get }
    var endIndex: Int { get }
    subscript(position: Int) -> Element { get }
    subscript(bounds: RangeExpression) -> ArraySlice<Element> { get }
}
struct Array<Element>: $List {
    init() {}
    init(_ elements: Sequence<Element>) {}
    init(repeating: Element, count: Int) {}
}
struct ArraySlice<Element>: $List { init(_ elements: Sequence<Element>) {} }
struct ContiguousArray<Element>: $List { init(_ elements: Sequence<Element>) {} }

struct Set<Element>: Collection, ExpressibleByArrayLiteral, Hashable, Codable, Sendable {
    init() {}
    init(_ elements: Sequence<Element>) {}
    func insert(_ element: Element) -> (inserted: Bool, memberAfterInsert: Element) {}
    func remove(_ element: Element) -> Element? {}
    func union(_ other: Sequence<Element>) -> Self {}
    func intersection(_ other: Sequence<Element>) -> Self {}
    func subtracting(_ other: Sequence<Element>) -> Self {}
    func filter(_ isIncluded: (Element) -> Bool) -> Self {}
}

struct Dictionary<Key, Value>: Collection, ExpressibleByDictionaryLiteral, Hashable, Codable, Sendable {
    typealias Element = (key: Key, value: Value)
    var $key: Key
    var $value: Value
    var keys: [Key]
    var values: [Value]
    init() {}
    init(uniqueKeysWithValues: Sequence<(Key, Value)>) {}
    init(_ pairs: Sequence<(Key, Value)>, uniquingKeysWith: (Value, Value) -> Value) {}
    subscript(key: Key) -> Value? {}
    subscript(key: Key, default value: Value) -> Value {}
    func removeValue(forKey: Key) -> Value? {}
    func updateValue(_ value: Value, forKey: Key) -> Value? {}
    func mapValues<T>(_ transform: (Value) -> T) -> [Key: T] {}
    func compactMapValues<T>(_ transform: (Value) -> T?) -> [Key: T] {}
    func merging(_ other: Self, uniquingKeysWith: (Value, Value) -> Value) -> Self {}
    func filter(_ isIncluded: (Element) -> Bool) -> Self {}
}

protocol RangeExpression {}
struct $PartialRange: RangeExpression {}
struct Range<Bound>: RandomAccessCollection, RangeExpression, Hashable, Sendable {
    typealias Element = Bound
    var lowerBound: Bound
    var upperBound: Bound
}
struct ClosedRange<Bound>: RandomAccessCollection, RangeExpression, Hashable, Sendable {
    typealias Element = Bound
    var lowerBound: Bound
    var upperBound: Bound
}
func zip<A: Sequence, B: Sequence>(_ first: A, _ second: B) -> [(A.Element, B.Element)] {}
func stride<T>(from: T, to: T, by: Any) -> [T] {}
func stride<T>(from: T, through: T, by: Any) -> [T] {}

protocol AsyncSequence<Element> {
    var $element: Element { get }
    func makeAsyncIterator() -> $Iterator<Element>
    func map<T>(_ transform: (Element) -> T) -> AsyncSequence<T>
    func compactMap<T>(_ transform: (Element) -> T?) -> AsyncSequence<T>
    func filter(_ isIncluded: (Element) -> Bool) -> AsyncSequence<Element>
    func first(where: (Element) -> Bool) -> Element?
}
struct AsyncStream<Element>: AsyncSequence {}
struct AsyncThrowingStream<Element, Failure>: AsyncSequence {}
struct AnySequence<Element>: Sequence { init(_ base: Sequence<Element>) {} }

struct Character: $Plain, Comparable, ExpressibleByUnicodeScalarLiteral {
    func lowercased() -> String {}
    func uppercased() -> String {}
}
protocol StringProtocol: BidirectionalCollection, RangeReplaceableCollection, $Plain, Comparable,
    ExpressibleByStringInterpolation, CVarArg {
    typealias Element = Character
    var capitalized: String { get }
    var utf8: Collection<UInt8> { get }
    subscript(position: String.Index) -> Character { get }
    subscript(bounds: RangeExpression) -> Substring { get }
    func dropFirst(_ count: Int = 1) -> Substring
    func dropLast(_ count: Int = 1) -> Substring
    func filter(_ isIncluded: (Character) -> Bool) -> String
    func append(_ other: String)
    func contains(_ other: StringProtocol) -> Bool
    func hasPrefix(_ prefix: String) -> Bool
    func hasSuffix(_ suffix: String) -> Bool
    func lowercased() -> String
    func uppercased() -> String
    func appending(_ other: String) -> String
    func components(separatedBy: Any) -> [String]
    func trimmingCharacters(in: CharacterSet) -> String
    func replacingOccurrences(of: String, with: String, options: Any = 0, range: Any = 0) -> String
    func addingPercentEncoding(withAllowedCharacters: CharacterSet) -> String?
    func data(using: Any, allowLossyConversion: Bool = false) -> Data?
}
struct String: StringProtocol { init(_ value: LosslessStringConvertible) {} }
struct Substring: StringProtocol {}
struct StaticString: ExpressibleByStringLiteral {}

