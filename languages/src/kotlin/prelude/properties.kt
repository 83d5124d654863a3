package kotlin.properties

fun interface ReadOnlyProperty<T, V> {
  fun getValue(owner: T, property: Any): V
}
interface ReadWriteProperty<T, V> : ReadOnlyProperty<T, V> {
  fun setValue(owner: T, property: Any, value: V)
}
fun interface PropertyDelegateProvider<T, D> {
  fun provideDelegate(owner: T, property: Any): D
}
object Delegates {
  fun <V> notNull(): ReadWriteProperty<Any, V>
  fun <V> observable(initialValue: V, onChange: (Any, V, V) -> Unit): ReadWriteProperty<Any, V>
  fun <V> vetoable(initialValue: V, onChange: (Any, V, V) -> Boolean): ReadWriteProperty<Any, V>
}
