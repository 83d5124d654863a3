// The types of FSharp.Core and .NET through which a repository's own types pass, or by which
// overloads are told apart. All are at the top, whatever their namespaces.
// A class is abstract here if libraries derive from it.

[<Class>]
type Object =
    member ``$complete``: unit
    member ToString: unit -> string
    member Equals: other: obj -> bool
    member GetHashCode: unit -> int
    member GetType: unit -> Type
type obj = Object
type objnull = Object

type unit = class end
type Boolean = class end
type Char = class end
type Byte = class end
type Int32 = class end
type Int64 =
    static member ``$from``: int -> int64
type Single = class end
type Double =
    static member ``$from``: int -> float
type Decimal = class end
type bool = Boolean
type char = Char
type byte = Byte
type int = Int32
type int32 = Int32
type int64 = Int64
type float32 = Single
type single = Single
type float = Double
type double = Double
type decimal = Decimal

[<AbstractClass>]
type Type =
    inherit MemberInfo
    member Name: string
    member FullName: string

[<AbstractClass>]
type Exception =
    new: unit -> Exception
    member Message: string
    member InnerException: exn
type exn = Exception

type String =
    interface seq<char>
    new: char array -> string
    member Length: int
    member Item: int -> char
    member Trim: unit -> string
    member ToLower: unit -> string
    member ToUpper: unit -> string
    member ToLowerInvariant: unit -> string
    member Substring: int -> string
    member Replace: string * string -> string
    member Split: char -> string array
    static member Empty: string
    static member Join: string * obj -> string
type string = String

type seq<'T> =
    abstract GetEnumerator: unit -> IEnumerator<'T>
type IEnumerable<'T> = seq<'T>
type IEnumerator<'T> =
    abstract Current: 'T
type ICollection<'T> =
    inherit seq<'T>
    abstract Count: int
type IReadOnlyCollection<'T> =
    inherit seq<'T>
    abstract Count: int
type IList<'T> =
    inherit ICollection<'T>
    abstract Item: int -> 'T
type IReadOnlyList<'T> =
    inherit IReadOnlyCollection<'T>
    abstract Item: int -> 'T

type array<'T> =
    interface IList<'T>
    interface IReadOnlyList<'T>
    member Item: int -> 'T
    member Length: int

type list<'T> =
    interface IReadOnlyList<'T>
    member Item: int -> 'T
    member Head: 'T
    member Tail: 'T list
    member Length: int

type ResizeArray<'T> =
    interface IList<'T>
    interface IReadOnlyList<'T>
    new: ?items: seq<'T> -> ResizeArray<'T>
    member Item: int -> 'T
    member Count: int
    member ToArray: unit -> 'T array
type List<'T> = ResizeArray<'T>

type Set<'T> =
    interface ICollection<'T>
    new: seq<'T> -> Set<'T>
    member Add: 'T -> Set<'T>
    member Remove: 'T -> Set<'T>
type HashSet<'T> =
    interface ICollection<'T>
    new: ?items: seq<'T> -> HashSet<'T>
type Stack<'T> =
    interface IReadOnlyCollection<'T>
    new: ?items: seq<'T> -> Stack<'T>
    member Pop: unit -> 'T
    member Peek: unit -> 'T
type Queue<'T> =
    interface IReadOnlyCollection<'T>
    new: ?items: seq<'T> -> Queue<'T>
    member Dequeue: unit -> 'T
    member Peek: unit -> 'T

// The case stands for the active pattern of that name.
type KeyValuePair<'K, 'V> =
    | KeyValue of 'K * 'V
    new: 'K * 'V -> KeyValuePair<'K, 'V>
    member Key: 'K
    member Value: 'V
type IDictionary<'K, 'V> =
    inherit ICollection<KeyValuePair<'K, 'V>>
    abstract Item: 'K -> 'V
    abstract TryGetValue: 'K -> bool * 'V
    abstract Keys: ICollection<'K>
    abstract Values: ICollection<'V>
type IReadOnlyDictionary<'K, 'V> =
    inherit IReadOnlyCollection<KeyValuePair<'K, 'V>>
    abstract Item: 'K -> 'V
    abstract TryGetValue: 'K -> bool * 'V
    abstract Keys: seq<'K>
    abstract Values: seq<'V>

// What the classes below have in common.
[<AbstractClass>]
type ``$Table``<'K, 'V> =
    interface IDictionary<'K, 'V>
    interface IReadOnlyDictionary<'K, 'V>
    member Item: 'K -> 'V
    member TryGetValue: 'K -> bool * 'V
    member Keys: ICollection<'K>
    member Values: ICollection<'V>
type Dictionary<'K, 'V> =
    inherit ``$Table``<'K, 'V>
    new: unit -> Dictionary<'K, 'V>
type ConcurrentDictionary<'K, 'V> =
    inherit ``$Table``<'K, 'V>
    new: unit -> ConcurrentDictionary<'K, 'V>
    member GetOrAdd: 'K * ('K -> 'V) -> 'V
type Map<'K, 'V> =
    inherit ``$Table``<'K, 'V>
    new: seq<'K * 'V> -> Map<'K, 'V>
    member Add: 'K * 'V -> Map<'K, 'V>
    member Remove: 'K -> Map<'K, 'V>
    member TryFind: 'K -> 'V option

type option<'T> =
    | None
    | Some of 'T
    member Value: 'T
    member IsSome: bool
    member IsNone: bool
type Option<'T> = 'T option
type voption<'T> =
    | ValueNone
    | ValueSome of 'T
    member Value: 'T
type ValueOption<'T> = 'T voption
type Result<'T, 'E> =
    | Ok of 'T
    | Error of 'E
type Choice<'A, 'B> =
    | Choice1Of2 of 'A
    | Choice2Of2 of 'B
type Choice<'A, 'B, 'C> =
    | Choice1Of3 of 'A
    | Choice2Of3 of 'B
    | Choice3Of3 of 'C

type Ref<'T> =
    member Value: 'T
    member contents: 'T
type ref<'T> = Ref<'T>
type byref<'T> = 'T
type inref<'T> = 'T
type outref<'T> = 'T
type Nullable<'T> =
    new: 'T -> Nullable<'T>
    member Value: 'T
    static member ``$from``: 'T -> Nullable<'T>
type Lazy<'T> =
    new: (unit -> 'T) -> Lazy<'T>
    member Value: 'T
    member Force: unit -> 'T
type ThreadLocal<'T> =
    new: (unit -> 'T) -> ThreadLocal<'T>
    member Value: 'T

type Action = delegate of unit -> unit
type Action<'A> = delegate of 'A -> unit
type Action<'A, 'B> = delegate of 'A * 'B -> unit
type Func<'R> = delegate of unit -> 'R
type Func<'A, 'R> = delegate of 'A -> 'R
type Func<'A, 'B, 'R> = delegate of 'A * 'B -> 'R
type Func<'A, 'B, 'C, 'R> = delegate of 'A * 'B * 'C -> 'R

// A method that asks for the definition of its argument gets it quoted.
type Expr = class end
type Expr<'T> =
    inherit Expr
    static member ``$from``: 'T -> Expr<'T>

type Async<'T> = class end
[<AbstractClass>]
type Task =
    static member FromResult: 'T -> Task<'T>
type Task<'T> =
    inherit Task
    member Result: 'T
type ValueTask<'T> =
    member Result: 'T
type Async =
    static member RunSynchronously: Async<'T> * ?timeout: int * ?cancellationToken: obj -> 'T
    static member AwaitTask: Task<'T> -> Async<'T>
    static member AwaitTask: Task -> Async<unit>
    static member StartAsTask: Async<'T> -> Task<'T>
    static member StartChild: Async<'T> -> Async<Async<'T>>
    static member Parallel: seq<Async<'T>> -> Async<'T array>
    static member Sequential: seq<Async<'T>> -> Async<'T array>
    static member Catch: Async<'T> -> Async<Choice<'T, exn>>

type AsyncBuilder =
    member Bind: Async<'T> * ('T -> Async<'U>) -> Async<'U>
    member Return: 'T -> Async<'T>
    member ReturnFrom: Async<'T> -> Async<'T>
    member Zero: unit -> Async<unit>
type TaskBuilder =
    member Bind: Task<'T> * ('T -> Task<'U>) -> Task<'U>
    member Bind: ValueTask<'T> * ('T -> Task<'U>) -> Task<'U>
    member Bind: Async<'T> * ('T -> Task<'U>) -> Task<'U>
    member Return: 'T -> Task<'T>
    member ReturnFrom: Task<'T> -> Task<'T>
    member ReturnFrom: Async<'T> -> Task<'T>
    member Zero: unit -> Task<unit>

type AsyncReplyChannel<'T> = class end
type MailboxProcessor<'M> =
    new: (MailboxProcessor<'M> -> Async<unit>) -> MailboxProcessor<'M>
    static member Start: (MailboxProcessor<'M> -> Async<unit>) -> MailboxProcessor<'M>
    member Receive: unit -> Async<'M>

