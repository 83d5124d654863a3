package kotlinx.coroutines.channels

import kotlinx.coroutines.CoroutineScope

interface SendChannel<E>
interface ReceiveChannel<E> {
  fun receive(): E
  fun iterator(): Iterator<E>
}
class Channel<E>(capacity: Int = 0, onBufferOverflow: Any = 0, onUndeliveredElement: (E) -> Unit = {}) :
  SendChannel<E>, ReceiveChannel<E>
interface ProducerScope<E> : CoroutineScope, SendChannel<E>

fun <E> CoroutineScope.produce(context: Any = 0, capacity: Int = 0, block: ProducerScope<E>.() -> Unit): ReceiveChannel<E>
fun <E> ReceiveChannel<E>.consumeEach(action: (E) -> Unit)
