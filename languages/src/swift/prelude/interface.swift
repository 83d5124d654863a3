// SwiftUI, UIKit, AppKit and XCTest: which types inherit from those that apps extend.
// A function without parameters here stands for all those of its name.

class XCTest: NSObject {}
class XCTestCase: XCTest {}

class UIResponder: NSObject {}
class NSResponder: NSObject {}
class UIView: UIResponder {}
class UIViewController: UIResponder {}
class UIControl: UIView {}
class UIImageView: UIView {}
class UILabel: UIView {}
class UIScrollView: UIView {}
class UIStackView: UIView {}
class UIWindow: UIView {}
class UITableViewCell: UIView {}
class UICollectionViewCell: UIView {}
class UIButton: UIControl {}
class UITextField: UIControl {}
class UITableView: UIScrollView {}
class UICollectionView: UIScrollView {}
class UITextView: UIScrollView {}
class UINavigationController: UIViewController {}
class UITabBarController: UIViewController {}
class UITableViewController: UIViewController {}
class UICollectionViewController: UIViewController {}
class NSView: NSResponder {}
class NSViewController: NSResponder {}

struct Environment<Value> {
    init(_ type: Value.Type) {}
    var wrappedValue: Value
}
struct ForEach<Item>: View { init(_ data: Sequence<Item>, id: Any = 0, content: (Item) -> Any) {} }
struct AnyView: View {}
struct Button: View {}
struct Color: View {}
struct Divider: View {}
struct EmptyView: View {}
struct Form: View {}
struct Group: View {}
struct HStack: View {}
struct Image: View {}
struct Label: View {}
struct LazyHStack: View {}
struct LazyVStack: View {}
struct List: View {}
struct Menu: View {}
struct NavigationLink: View {}
struct NavigationStack: View {}
struct Picker: View {}
struct ProgressView: View {}
struct ScrollView: View {}
struct Section: View {}
struct Spacer: View {}
struct TabView: View {}
struct Text: View {}
struct TextField: View {}
struct Toggle: View {}
struct VStack: View {}
struct ZStack: View {}
protocol View {
    func accessibilityLabel() -> View
    func alert() -> View
    func animation() -> View
    func aspectRatio() -> View
    func background() -> View
    func buttonStyle() -> View
    func clipShape() -> View
    func clipped() -> View
    func contentShape() -> View
    func contextMenu() -> View
    func cornerRadius() -> View
    func disabled() -> View
    func environment() -> View
    func environmentObject() -> View
    func fixedSize() -> View
    func font() -> View
    func fontWeight() -> View
    func foregroundColor() -> View
    func foregroundStyle() -> View
    func frame() -> View
    func id() -> View
    func ignoresSafeArea() -> View
    func lineLimit() -> View
    func listRowBackground() -> View
    func listRowInsets() -> View
    func listStyle() -> View
    func modifier() -> View
    func navigationBarTitleDisplayMode() -> View
    func navigationTitle() -> View
    func offset() -> View
    func onAppear() -> View
    func onChange() -> View
    func onDisappear() -> View
    func onReceive() -> View
    func onTapGesture() -> View
    func opacity() -> View
    func overlay() -> View
    func padding() -> View
    func refreshable() -> View
    func scrollContentBackground() -> View
    func shadow() -> View
    func sheet() -> View
    func tag() -> View
    func task() -> View
    func tint() -> View
    func toolbar() -> View
    func transition() -> View
}
protocol ViewModifier { typealias Content = View }
