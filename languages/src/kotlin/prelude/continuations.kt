package kotlin.coroutines

interface CoroutineContext {
  fun <E> get(key: Key<E>): E
  fun plus(context: CoroutineContext): CoroutineContext
  interface Key<E>
  interface Element : CoroutineContext
}
abstract class AbstractCoroutineContextElement(key: Any) : CoroutineContext.Element
interface ContinuationInterceptor : CoroutineContext.Element
object EmptyCoroutineContext : CoroutineContext
val coroutineContext: CoroutineContext
interface Continuation<T> {
  val context: CoroutineContext
}
fun <T> suspendCoroutine(block: (Continuation<T>) -> Unit): T
