package kotlinx.coroutines.flow

interface FlowCollector<T>
interface Flow<T> {
  fun collect(collector: (T) -> Unit)
}
interface SharedFlow<T> : Flow<T>
interface StateFlow<T> : SharedFlow<T> {
  val value: T
}
class MutableSharedFlow<T> : SharedFlow<T>
class MutableStateFlow<T>(value: T) : StateFlow<T>

fun <T> flow(block: FlowCollector<T>.() -> Unit): Flow<T>
fun <T> flowOf(vararg elements: T): Flow<T>
fun <A, B, R> combine(one: Flow<A>, other: Flow<B>, transform: (A, B) -> R): Flow<R>
fun <A, B, R> Flow<A>.combine(other: Flow<B>, transform: (A, B) -> R): Flow<R>
fun <T, R> Flow<T>.map(transform: (T) -> R): Flow<R>
fun <T, R> Flow<T>.mapNotNull(transform: (T) -> R): Flow<R>
fun <T, R> Flow<T>.mapLatest(transform: (T) -> R): Flow<R>
fun <T, R> Flow<T>.flatMapLatest(transform: (T) -> Flow<R>): Flow<R>
fun <T> Flow<T>.filter(predicate: (T) -> Boolean): Flow<T>
fun <T> Flow<T>.filterNotNull(): Flow<T>
fun <T> Flow<T>.onEach(action: (T) -> Unit): Flow<T>
fun <T> Flow<T>.onStart(action: FlowCollector<T>.() -> Unit): Flow<T>
fun <T> Flow<T>.catch(action: FlowCollector<T>.(Throwable) -> Unit): Flow<T>
fun <T> Flow<T>.distinctUntilChanged(): Flow<T>
fun <T> Flow<T>.flowOn(context: Any): Flow<T>
fun <T> Flow<T>.stateIn(scope: Any, started: Any = 0, initialValue: T = null): StateFlow<T>
fun <T> Flow<T>.collectLatest(action: (T) -> Unit)
fun <T> Flow<T>.first(predicate: (T) -> Boolean = {}): T
fun <T> Flow<T>.firstOrNull(predicate: (T) -> Boolean = {}): T
fun <T> Flow<T>.toList(): List<T>
fun <T> MutableSharedFlow<T>.asSharedFlow(): SharedFlow<T>
fun <T> MutableStateFlow<T>.asStateFlow(): StateFlow<T>
fun <T> MutableStateFlow<T>.update(change: (T) -> T)
