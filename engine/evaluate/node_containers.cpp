// The few functions of `std::map`, `std::set`, `std::list` and the unordered containers that
// libstdc++ keeps out of its headers. Trees are never balanced, and tables have other sizes and
// hashes than the real ones. A program sees that only in the order of an unordered container.

#include "engine/evaluate/machine.h"

#include <llvm/Support/xxhash.h>

namespace passwalk::evaluate {
namespace {

using Node = std::uint64_t;

/// Byte offsets in a node of a list, and of a tree.
enum Link : std::uint8_t { Next = 0, Previous = 8, Parent = 8, Left = 16, Right = 24 };

/// A tree's header is its end. Its parent is the root, and its children are the first and the last
/// node. It alone has the colour 0.
class Nodes {
public:
  Nodes(Memory& memory, llvm::function_ref<void()> step) : memory_(memory), step_(step) {}

  Node get(Node node, Link link) {
    step_();
    return memory_.load(addressOf(node + link), 64).bits.getZExtValue();
  }
  void set(Node node, Link link, Node to) { memory_.store(addressOf(node + link), addressOf(to)); }

  Node neighbour(Node node, Link side) {
    const Link other = side == Left ? Right : Left;
    if (isHeader(node))
      return get(node, other);
    if (Node found = get(node, side)) {
      while (const Node further = get(found, other))
        found = further;
      return found;
    }
    Node parent = get(node, Parent);
    while (!isHeader(parent) && get(parent, side) == node)
      node = std::exchange(parent, get(parent, Parent));
    return parent;
  }

  void insert(Node node, Node parent, Link side, Node header) {
    memory_.store(addressOf(node), integer(32, 1));
    set(node, Parent, parent);
    set(node, Left, 0);
    set(node, Right, 0);
    if (parent == header) {
      for (const Link link : {Parent, Left, Right})
        set(header, link, node);
      return;
    }
    set(parent, side, node);
    if (get(header, side) == parent)
      set(header, side, node);
  }

  void erase(Node node, Node header) {
    const Node after = neighbour(node, Right);
    if (get(header, Right) == node)
      set(header, Right, neighbour(node, Left));
    if (get(header, Left) == node)
      set(header, Left, after);
    const Node left = get(node, Left);
    const Node right = get(node, Right);
    // The smaller nodes can hang below the next larger one.
    if (left && right) {
      set(after, Left, left);
      set(left, Parent, after);
    }
    const Node heir = right ? right : left;
    const Node parent = get(node, Parent);
    set(parent, parent == header ? Parent : get(parent, Left) == node ? Left : Right, heir);
    if (heir)
      set(heir, Parent, parent);
  }

  void chain(Node first, Node second) {
    set(first, Next, second);
    set(second, Previous, first);
  }

private:
  static Scalar addressOf(Node node) { return {llvm::APInt(64, node)}; }
  bool isHeader(Node node) { return memory_.load(addressOf(node), 32).bits.isZero(); }

  Memory& memory_;
  llvm::function_ref<void()> step_;
};

} // namespace

std::optional<Value> Machine::nodeFunction(llvm::StringRef name, const llvm::CallBase& site,
                                           const Arguments& arguments) {
  if (!name.starts_with("_Z") || arguments.empty() || layout_.getPointerSize() != 8)
    return std::nullopt;
  const auto argument = [&](std::size_t index) {
    return arguments[index].front().bits.getLimitedValue();
  };
  const auto is = [&](llvm::StringRef part, std::size_t count) {
    return name.contains(part) && arguments.size() == count;
  };
  const auto noteHolder = [&](std::size_t index) {
    const int id = sample_.placeOf(argument(index)).object;
    const auto origin = id < 0 ? Object::Origin::Stack : sample_.object(id).origin;
    sample_.hasLastingNodes |=
        origin == Object::Origin::Outside || origin == Object::Origin::Global;
  };
  const auto number = [](std::uint64_t value) { return Value{Scalar{llvm::APInt(64, value)}}; };
  const auto step = [&] { spend(1); };
  Nodes nodes(memory_, step);
  if (is("_Rb_tree_increment", 1) || is("_Rb_tree_decrement", 1)) {
    if (const int id = sample_.placeOf(argument(0)).object;
        id >= 0 && sample_.object(id).isLone && !sample_.object(id).isSingle)
      unsupported("a map or a set that comes from outside");
    return number(nodes.neighbour(argument(0), name.contains("increment") ? Right : Left));
  }
  if (is("_Rb_tree_rebalance_for_erase", 2)) {
    nodes.erase(argument(0), argument(1));
    return arguments[0];
  }
  if (is("_Prime_rehash_policy14_M_need_rehash", 4) && site.getType()->isStructTy()) {
    noteHolder(0);
    const std::uint64_t needed = argument(2) + argument(3);
    return Value{integer(widthOf(*site.getType()->getStructElementType(0)), needed > argument(1)),
                 number((2 * needed) + 11).front()};
  }
  if (is("_Prime_rehash_policy11_M_next_bkt", 2))
    return number(argument(1) | 1);
  if (is("_Hash_bytes", 3)) {
    std::string bytes;
    for (std::uint64_t index = 0; index < argument(1); ++index)
      bytes += static_cast<char>(letterAt(arguments[0].front(), index));
    return number(llvm::xxh3_64bits(bytes));
  }
  if (is("_Rb_tree_insert_and_rebalance", 4)) {
    noteHolder(3);
    nodes.insert(argument(1), argument(2), argument(0) != 0 ? Left : Right, argument(3));
  } else if (is("_List_node_base7_M_hook", 2)) {
    noteHolder(1);
    nodes.chain(nodes.get(argument(1), Previous), argument(0));
    nodes.chain(argument(0), argument(1));
  } else if (is("_List_node_base9_M_unhook", 1)) {
    nodes.chain(nodes.get(argument(0), Previous), nodes.get(argument(0), Next));
  } else {
    return std::nullopt;
  }
  return Value{};
}

} // namespace passwalk::evaluate
