#include "engine/labs/loops/facts/finders.h"
#include "engine/polyhedral/model/instances.h"
#include "engine/trace/say.h"

#include <isl/schedule_node.h>
#include <llvm/Analysis/TargetTransformInfo.h>
#include <polly/ScheduleOptimizer.h>
#include <polly/Support/GICHelper.h>

namespace passwalk::loops {
namespace {

using namespace polyhedral;

/// One loop of the new schedule, for all the statements under it.
struct Member {
  int id = 0;
  isl::union_pw_aff value;
  /// Set for a loop within a tile: the loop that counts the tiles.
  isl::union_pw_aff tile;
};

bool isUnderMark(const isl::schedule_node& node, llvm::StringRef suffix) {
  return node.has_parent() && node.parent().isa<isl::schedule_node_mark>() &&
         llvm::StringRef(isl::manage(isl_schedule_node_mark_get_id(node.parent().get())).name())
             .ends_with(suffix);
}

class TreeReader {
public:
  TreeReader(const ScopView& view, NewSchedule& result) : view_(view), result_(result) {}

  void read(const isl::schedule_node& node, int parent, std::vector<Member> path,
            isl::multi_union_pw_aff tiles) {
    if (node.isa<isl::schedule_node_band>()) {
      const auto band = node.as<isl::schedule_node_band>();
      const isl::multi_union_pw_aff members = band.partial_schedule();
      parent = addNode(describeBand(band), parent);
      if (isUnderMark(node, "Tiles"))
        tiles = members;
      else
        for (int member = 0; member < band.n_member().release(); ++member)
          path.push_back({nextLoop_++, members.at(member),
                          isUnderMark(node, "Points") ? tiles.at(member) : isl::union_pw_aff()});
    } else if (node.isa<isl::schedule_node_sequence>() || node.isa<isl::schedule_node_set>()) {
      parent =
          addNode(node.isa<isl::schedule_node_set>() ? ScheduleNode{"set", {"in any order"}}
                                                     : ScheduleNode{"sequence", {"left to right"}},
                  parent);
    } else if (node.isa<isl::schedule_node_leaf>()) {
      readLeaf(node, parent, path);
    }
    for (int child = 0; child < node.n_children().release(); ++child)
      read(node.child(child), parent, path, tiles);
  }

private:
  int addNode(ScheduleNode node, int parent) {
    node.parent = parent;
    result_.tree.push_back(std::move(node));
    return static_cast<int>(result_.tree.size()) - 1;
  }

  std::vector<int> statementsUnder(const isl::schedule_node& node) const {
    std::vector<int> indices;
    const isl::set_list domains = node.get_domain().set_list();
    for (const isl::set& domain : domains)
      indices.push_back(view_.statementIndex(domain.tuple_id()));
    std::ranges::sort(indices);
    return indices;
  }

  isl::pw_aff valueFor(const isl::union_pw_aff& member, int statement) const {
    const isl::set domain = view_.statements[statement].polly->getDomain();
    return isl::manage(isl_union_pw_aff_extract_pw_aff(
        member.get(), domain.space().add_unnamed_tuple(1).release()));
  }

  /// In the user's iterators.
  isl::pw_aff inUserTerms(const isl::pw_aff& value, int statement) const {
    return value.pullback(view_.statements[statement].toUser.reverse().as_pw_multi_aff());
  }

  ScheduleNode describeBand(const isl::schedule_node_band& band) const {
    ScheduleNode node{isUnderMark(band, "Tiles")      ? "loops over tiles"
                      : isUnderMark(band, "Points")   ? "loops in a tile"
                      : band.n_member().release() > 1 ? "loops"
                                                      : "loop"};
    if (isUnderMark(band, "Points")) {
      node.lines = {say("{} of up to {} trips", counted(band.n_member().release(), "loop"),
                        result_.tileSize)};
      return node;
    }
    for (const int statement : statementsUnder(band)) {
      std::vector<std::string> members;
      for (int member = 0; member < band.n_member().release(); ++member)
        members.push_back(
            formula(inUserTerms(valueFor(band.partial_schedule().at(member), statement), statement),
                    view_.vocabulary(statement)));
      node.lines.push_back(
          say("{}: {}", view_.region.statements[statement].name, join(members, ", ")));
    }
    return node;
  }

  void readLeaf(const isl::schedule_node& leaf, int parent, const std::vector<Member>& path) {
    for (const int statement : statementsUnder(leaf)) {
      addNode({.kind = view_.region.statements[statement].name, .statement = statement}, parent);
      NewPlaces& moved = result_.statements[statement];
      isl::map place = isl::map::from_domain(view_.statements[statement].polly->getDomain());
      isl::map tile = place;
      for (const Member& member : path) {
        isl::pw_aff value = valueFor(member.value, statement);
        if (!member.tile.is_null()) {
          const isl::pw_aff ofTile = valueFor(member.tile, statement);
          value = value.add(ofTile.scale(result_.tileSize));
          tile = tile.flat_range_product(ofTile.as_map()).as_map();
        }
        value = value.add_constant(shiftOf(member.id, firstPiece(inUserTerms(value, statement))));
        place = place.flat_range_product(value.as_map()).as_map();
        moved.loops.push_back(member.id);
        moved.axes.push_back(formula(inUserTerms(value, statement), view_.vocabulary(statement)));
      }
      moved.places = imagesOfPoints(view_, statement, place);
      if (tile.range_tuple_dim().release() > 0)
        moved.tiles = imagesOfPoints(view_, statement, tile);
    }
  }

  /// Polly counts from 0. One shift for a whole loop lets its axis read "i + j", not "i + j − 2".
  isl::val shiftOf(int loop, const isl::aff& firstValue) {
    return shifts_.emplace(loop, firstValue.constant_val().floor().neg()).first->second;
  }

  const ScopView& view_;
  NewSchedule& result_;
  int nextLoop_ = 0;
  std::map<int, isl::val> shifts_;
};

} // namespace

NewSchedule reschedule(ScopView& view, Pipeline& pipeline,
                       polly::DependenceAnalysis::Result& dependences, int tileSize) {
  polly::Scop& scop = view.scop;
  polly::runIslScheduleOptimizer(scop, &pipeline.get<llvm::TargetIRAnalysis>(scop.getFunction()),
                                 dependences);
  const isl::schedule tree = scop.getScheduleTree();
  NewSchedule result{.changed = scop.isOptimized(),
                     .tileSize = tileSize,
                     .statements = std::vector<NewPlaces>(view.statements.size()),
                     .raw = asYaml(tree)};
  TreeReader(view, result).read(tree.root(), -1, {}, {});
  return result;
}

} // namespace passwalk::loops
