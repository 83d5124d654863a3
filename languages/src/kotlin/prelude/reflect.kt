package kotlin.reflect

interface KClassifier
interface KClass<T> : KClassifier {
  val simpleName: String
  val qualifiedName: String
  val objectInstance: T
  val typeParameters: List<KTypeParameter>
}
interface KTypeParameter : KClassifier {
  val name: String
  val upperBounds: List<KType>
}
interface KType {
  val classifier: KClassifier
  val arguments: List<KTypeProjection>
}
class KTypeProjection(val variance: Any, val type: KType)
fun <T> typeOf(): KType
