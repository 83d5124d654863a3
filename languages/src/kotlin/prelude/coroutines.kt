package kotlinx.coroutines

interface CoroutineScope
interface Job
interface Deferred<T> : Job {
  fun await(): T
}
fun CoroutineScope.launch(context: Any = 0, start: Any = 0, block: CoroutineScope.() -> Unit): Job
fun <T> CoroutineScope.async(context: Any = 0, start: Any = 0, block: CoroutineScope.() -> T): Deferred<T>
fun <T> Collection<Deferred<T>>.awaitAll(): List<T>
fun <T> runBlocking(context: Any = 0, block: CoroutineScope.() -> T): T
fun <T> withContext(context: Any, block: CoroutineScope.() -> T): T
fun <T> withTimeout(timeout: Any, block: CoroutineScope.() -> T): T
fun <T> withTimeoutOrNull(timeout: Any, block: CoroutineScope.() -> T): T
fun <T> coroutineScope(block: CoroutineScope.() -> T): T
fun <T> supervisorScope(block: CoroutineScope.() -> T): T
