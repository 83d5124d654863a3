// What going through a collection gives.
val ``$element``: seq<'T> -> 'T

val async: AsyncBuilder
val task: TaskBuilder
val backgroundTask: TaskBuilder

val id: 'T -> 'T
val fst: 'A * 'B -> 'A
val snd: 'A * 'B -> 'B
val min: 'T -> 'T -> 'T
val max: 'T -> 'T -> 'T
val ignore: 'T -> unit
val not: bool -> bool
val isNull: 'T -> bool
val hash: 'T -> int
val compare: 'T -> 'T -> int
val nameof: 'T -> string
val abs: 'T -> 'T
val char: 'T -> char
val byte: 'T -> byte
val decimal: 'T -> decimal
val enum<'T> : int -> 'T
val tryUnbox<'T> : obj -> 'T option
val sprintf: 'F -> 'T
val printf: 'F -> 'T
val printfn: 'F -> 'T
val eprintfn: 'F -> 'T
val box: 'T -> obj
val unbox<'T> : obj -> 'T
val typeof<'T> : Type
val string: 'T -> string
val int: 'T -> int
val int64: 'T -> int64
val float: 'T -> float
val ref: 'T -> Ref<'T>
val defaultArg: 'T option -> 'T -> 'T
val defaultValueArg: 'T voption -> 'T -> 'T
val lock: 'L -> (unit -> 'T) -> 'T
val using: 'T -> ('T -> 'U) -> 'U
val dict: seq<'K * 'V> -> IDictionary<'K, 'V>
val readOnlyDict: seq<'K * 'V> -> IReadOnlyDictionary<'K, 'V>
val set: seq<'T> -> Set<'T>
// These never return, so a branch that ends in one says nothing of its type.
val raise: exn -> 'T
val failwith: string -> 'T
val failwithf: 'F -> 'T
val invalidOp: string -> 'T
val invalidArg: string -> string -> 'T

module String =
    val concat: string -> seq<string> -> string
    val replicate: int -> string -> string

module Option =
    val map: ('T -> 'U) -> 'T option -> 'U option
    val bind: ('T -> 'U option) -> 'T option -> 'U option
    val iter: ('T -> unit) -> 'T option -> unit
    val filter: ('T -> bool) -> 'T option -> 'T option
    val exists: ('T -> bool) -> 'T option -> bool
    val forall: ('T -> bool) -> 'T option -> bool
    val fold: ('S -> 'T -> 'S) -> 'S -> 'T option -> 'S
    val get: 'T option -> 'T
    val defaultValue: 'T -> 'T option -> 'T
    val defaultWith: (unit -> 'T) -> 'T option -> 'T
    val orElse: 'T option -> 'T option -> 'T option
    val orElseWith: (unit -> 'T option) -> 'T option -> 'T option
    val flatten: 'T option option -> 'T option
    val ofObj: 'T -> 'T option
    val toObj: 'T option -> 'T
    val toList: 'T option -> 'T list
    val toArray: 'T option -> 'T array

module ValueOption =
    val map: ('T -> 'U) -> 'T voption -> 'U voption
    val bind: ('T -> 'U voption) -> 'T voption -> 'U voption
    val iter: ('T -> unit) -> 'T voption -> unit
    val get: 'T voption -> 'T
    val defaultValue: 'T -> 'T voption -> 'T

module Result =
    val map: ('T -> 'U) -> Result<'T, 'E> -> Result<'U, 'E>
    val mapError: ('E -> 'F) -> Result<'T, 'E> -> Result<'T, 'F>
    val bind: ('T -> Result<'U, 'E>) -> Result<'T, 'E> -> Result<'U, 'E>
    val iter: ('T -> unit) -> Result<'T, 'E> -> unit
    val defaultValue: 'T -> Result<'T, 'E> -> 'T
    val toOption: Result<'T, 'E> -> 'T option

module Map =
    val ofSeq: seq<'K * 'V> -> Map<'K, 'V>
    val ofList: seq<'K * 'V> -> Map<'K, 'V>
    val ofArray: seq<'K * 'V> -> Map<'K, 'V>
    val toSeq: Map<'K, 'V> -> seq<'K * 'V>
    val toList: Map<'K, 'V> -> ('K * 'V) list
    val toArray: Map<'K, 'V> -> ('K * 'V) array
    val keys: Map<'K, 'V> -> seq<'K>
    val values: Map<'K, 'V> -> seq<'V>
    val add: 'K -> 'V -> Map<'K, 'V> -> Map<'K, 'V>
    val remove: 'K -> Map<'K, 'V> -> Map<'K, 'V>
    val find: 'K -> Map<'K, 'V> -> 'V
    val tryFind: 'K -> Map<'K, 'V> -> 'V option
    val map: ('K -> 'V -> 'U) -> Map<'K, 'V> -> Map<'K, 'U>
    val filter: ('K -> 'V -> bool) -> Map<'K, 'V> -> Map<'K, 'V>
    val exists: ('K -> 'V -> bool) -> Map<'K, 'V> -> bool
    val iter: ('K -> 'V -> unit) -> Map<'K, 'V> -> unit
    val fold: ('S -> 'K -> 'V -> 'S) -> 'S -> Map<'K, 'V> -> 'S

module Set =
    val ofSeq: seq<'T> -> Set<'T>
    val ofList: seq<'T> -> Set<'T>
    val ofArray: seq<'T> -> Set<'T>
    val singleton: 'T -> Set<'T>
    val toSeq: Set<'T> -> seq<'T>
    val toList: Set<'T> -> 'T list
    val add: 'T -> Set<'T> -> Set<'T>
    val union: Set<'T> -> Set<'T> -> Set<'T>
    val map: ('T -> 'U) -> Set<'T> -> Set<'U>
    val filter: ('T -> bool) -> Set<'T> -> Set<'T>
    val exists: ('T -> bool) -> Set<'T> -> bool
    val iter: ('T -> unit) -> Set<'T> -> unit
    val fold: ('S -> 'T -> 'S) -> 'S -> Set<'T> -> 'S

