// The modules Seq, List and Array have the same functions. `many` is the module's own collection.

    val map: ('T -> 'U) -> seq<'T> -> 'U many
    val mapi: (int -> 'T -> 'U) -> seq<'T> -> 'U many
    val map2: ('A -> 'B -> 'U) -> seq<'A> -> seq<'B> -> 'U many
    val choose: ('T -> 'U option) -> seq<'T> -> 'U many
    val collect: ('T -> seq<'U>) -> seq<'T> -> 'U many
    val concat: seq<seq<'T>> -> 'T many
    val append: seq<'T> -> seq<'T> -> 'T many
    val except: seq<'T> -> seq<'T> -> 'T many
    val filter: ('T -> bool) -> seq<'T> -> 'T many
    val where: ('T -> bool) -> seq<'T> -> 'T many
    val takeWhile: ('T -> bool) -> seq<'T> -> 'T many
    val skipWhile: ('T -> bool) -> seq<'T> -> 'T many
    val partition: ('T -> bool) -> seq<'T> -> 'T many * 'T many
    val take: int -> seq<'T> -> 'T many
    val skip: int -> seq<'T> -> 'T many
    val truncate: int -> seq<'T> -> 'T many
    val tail: seq<'T> -> 'T many
    val rev: seq<'T> -> 'T many
    val cache: seq<'T> -> 'T many
    val copy: seq<'T> -> 'T many
    val distinct: seq<'T> -> 'T many
    val distinctBy: ('T -> 'K) -> seq<'T> -> 'T many
    val sort: seq<'T> -> 'T many
    val sortDescending: seq<'T> -> 'T many
    val sortBy: ('T -> 'K) -> seq<'T> -> 'T many
    val sortByDescending: ('T -> 'K) -> seq<'T> -> 'T many
    val sortWith: ('T -> 'T -> int) -> seq<'T> -> 'T many
    val groupBy: ('T -> 'K) -> seq<'T> -> ('K * 'T many) many
    val countBy: ('T -> 'K) -> seq<'T> -> ('K * int) many
    val indexed: seq<'T> -> (int * 'T) many
    val pairwise: seq<'T> -> ('T * 'T) many
    val chunkBySize: int -> seq<'T> -> seq<'T> many
    val zip: seq<'A> -> seq<'B> -> ('A * 'B) many
    val unzip: seq<'A * 'B> -> 'A many * 'B many
    val init: int -> (int -> 'T) -> 'T many
    val create: int -> 'T -> 'T many
    val replicate: int -> 'T -> 'T many
    val singleton: 'T -> 'T many
    val cast<'T> : obj -> 'T many
    val ofSeq: seq<'T> -> 'T many
    val ofList: seq<'T> -> 'T many
    val ofArray: seq<'T> -> 'T many
    val toSeq: seq<'T> -> seq<'T>
    val toList: seq<'T> -> 'T list
    val toArray: seq<'T> -> 'T array
    val iter: ('T -> unit) -> seq<'T> -> unit
    val iteri: (int -> 'T -> unit) -> seq<'T> -> unit
    val iter2: ('A -> 'B -> unit) -> seq<'A> -> seq<'B> -> unit
    val exists: ('T -> bool) -> seq<'T> -> bool
    val forall: ('T -> bool) -> seq<'T> -> bool
    val length: seq<'T> -> int
    val sumBy: ('T -> 'U) -> seq<'T> -> 'U
    val fold: ('S -> 'T -> 'S) -> 'S -> seq<'T> -> 'S
    val foldBack: ('T -> 'S -> 'S) -> seq<'T> -> 'S -> 'S
    val scan: ('S -> 'T -> 'S) -> 'S -> seq<'T> -> 'S many
    val reduce: ('T -> 'T -> 'T) -> seq<'T> -> 'T
    val head: seq<'T> -> 'T
    val last: seq<'T> -> 'T
    val exactlyOne: seq<'T> -> 'T
    val item: int -> seq<'T> -> 'T
    val min: seq<'T> -> 'T
    val max: seq<'T> -> 'T
    val minBy: ('T -> 'K) -> seq<'T> -> 'T
    val maxBy: ('T -> 'K) -> seq<'T> -> 'T
    val find: ('T -> bool) -> seq<'T> -> 'T
    val findIndex: ('T -> bool) -> seq<'T> -> int
    val pick: ('T -> 'U option) -> seq<'T> -> 'U
    val tryHead: seq<'T> -> 'T option
    val tryLast: seq<'T> -> 'T option
    val tryExactlyOne: seq<'T> -> 'T option
    val tryItem: int -> seq<'T> -> 'T option
    val tryFind: ('T -> bool) -> seq<'T> -> 'T option
    val tryFindBack: ('T -> bool) -> seq<'T> -> 'T option
    val tryFindIndex: ('T -> bool) -> seq<'T> -> int option
    val tryPick: ('T -> 'U option) -> seq<'T> -> 'U option
