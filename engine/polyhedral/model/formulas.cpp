#include "engine/polyhedral/model/formulas.h"

#include "engine/trace/say.h"

#include <isl/aff.h>
#include <isl/constraint.h>
#include <llvm/ADT/DynamicAPInt.h>
#include <llvm/Support/ScopedPrinter.h>
#include <polly/Support/GICHelper.h>

namespace passwalk::polyhedral {
namespace {

/// isl's numbers need not fit in 64 bits.
using Number = llvm::DynamicAPInt;

Number numberOf(const isl::val& value) {
  return Number(polly::APIntFromVal(value));
}

struct Term {
  Number coefficient;
  /// Empty for the constant.
  std::string name;
  isl_dim_type type = isl_dim_cst;
};

using Sum = std::vector<Term>;

/// Of an expression with whole coefficients: dimensions, then parameters, floors and the constant.
Sum termsOf(const isl::aff& expression, const Vocabulary& words) {
  isl_aff* raw = expression.get();
  Sum terms;
  for (const isl_dim_type type : {isl_dim_in, isl_dim_param, isl_dim_div}) {
    for (int position = 0; position < isl_aff_dim(raw, type); ++position) {
      const Number coefficient =
          numberOf(isl::manage(isl_aff_get_coefficient_val(raw, type, position)));
      if (coefficient == 0)
        continue;
      std::string name =
          type == isl_dim_in ? words.dimensions.at(position)
          : type == isl_dim_param
              ? isl_aff_get_dim_name(raw, type, position)
              : say("⌊{}⌋", formula(isl::manage(isl_aff_get_div(raw, position)), words));
      if (type == isl_dim_param && words.parameters.contains(name))
        name = words.parameters.at(name);
      terms.push_back({coefficient, name, type});
    }
  }
  terms.push_back({numberOf(expression.constant_val())});
  return terms;
}

Sum negated(Sum terms) {
  for (Term& term : terms)
    term.coefficient = -term.coefficient;
  return terms;
}

std::string spell(Sum terms) {
  std::erase_if(terms, [](const Term& term) { return term.coefficient == 0; });
  std::ranges::stable_partition(terms, [](const Term& term) { return term.coefficient > 0; });
  std::string text;
  for (const auto& [coefficient, name, type] : terms) {
    text += text.empty() ? (coefficient < 0 ? "−" : "") : (coefficient < 0 ? " − " : " + ");
    text += (abs(coefficient) != 1 || name.empty() ? llvm::to_string(abs(coefficient)) : "") + name;
  }
  return text.empty() ? "0" : text;
}

/// A constraint as `subject relation bound`.
struct Solved {
  std::string subject;
  std::string relation;
  std::string bound;

  std::string text() const { return say("{} {} {}", subject, relation, bound); }
};

Solved solve(const isl::constraint& constraint, const Vocabulary& words) {
  Sum terms = termsOf(isl::manage(isl_constraint_get_aff(constraint.get())), words);
  const bool isEquality = isl_constraint_is_equality(constraint.get()) == isl_bool_true;
  if (isEquality && std::ranges::count(terms, isl_dim_div, &Term::type) == 1 && terms.size() > 2) {
    const auto floor = std::ranges::find(terms, isl_dim_div, &Term::type);
    const Number modulus = abs(floor->coefficient);
    terms.erase(floor);
    if (terms.front().coefficient < 0)
      terms = negated(terms);
    const Number remainder = (-terms.back().coefficient % modulus + modulus) % modulus;
    terms.pop_back();
    return {terms.size() > 1 ? say("({}) mod {}", spell(terms), llvm::to_string(modulus))
                             : say("{} mod {}", spell(terms), llvm::to_string(modulus)),
            "=", llvm::to_string(remainder)};
  }

  const auto dimensionCount = std::ranges::count(terms, isl_dim_in, &Term::type);
  const auto chosen = terms.begin() + std::max<long>(dimensionCount - 1, 0);
  const Term subject = std::move(*chosen);
  if (terms.size() > 1)
    terms.erase(chosen);
  const std::string name = spell({{abs(subject.coefficient), subject.name}});
  if (subject.coefficient > 0)
    return {name, isEquality ? "=" : "≥", spell(negated(terms))};
  // Loops are written with i < n rather than i ≤ n − 1.
  const Number last = terms.back().coefficient;
  const bool strict = !isEquality && (last == -1 || (terms.size() > 1 && last < 0));
  terms.back().coefficient += strict ? 1 : 0;
  return {name, isEquality ? "=" : strict ? "<" : "≤", spell(terms)};
}

std::string conjunction(const isl::basic_set& set, const Vocabulary& words) {
  std::vector<Solved> all;
  for (const isl::constraint& constraint : constraintsOf(set))
    all.push_back(solve(constraint, words));
  for (Solved& upper : all) {
    const auto lower = std::ranges::find_if(all, [&](const Solved& other) {
      return other.relation == "≥" && other.subject == upper.subject;
    });
    if ((upper.relation == "<" || upper.relation == "≤") && lower != all.end()) {
      upper.subject = say("{} ≤ {}", lower->bound, upper.subject);
      *lower = {};
    }
  }
  std::vector<std::string> parts;
  std::ranges::stable_partition(all, [](const Solved& solved) { return solved.relation != "="; });
  for (const Solved& solved : all)
    if (!solved.relation.empty())
      parts.push_back(solved.text());
  return join(parts, ", ");
}

} // namespace

std::vector<isl::constraint> constraintsOf(const isl::basic_set& set) {
  std::vector<isl::constraint> constraints;
  isl_basic_set_foreach_constraint(
      set.get(),
      [](isl_constraint* raw, void* list) {
        const isl::constraint constraint = isl::manage(raw);
        if (isl_constraint_is_div_constraint(raw) != isl_bool_true)
          static_cast<std::vector<isl::constraint>*>(list)->push_back(constraint);
        return isl_stat_ok;
      },
      &constraints);
  return constraints;
}

std::string formula(const isl::aff& expression, const Vocabulary& words) {
  const isl::val denominator = expression.denominator_val();
  std::string numerator = spell(termsOf(expression.scale(denominator), words));
  if (denominator.is_one())
    return numerator;
  const bool isSum = numerator.find(' ') != std::string::npos;
  return isSum ? say("({})/{}", numerator, llvm::to_string(numberOf(denominator)))
               : say("{}/{}", numerator, llvm::to_string(numberOf(denominator)));
}

std::string formula(const isl::pw_aff& value, const Vocabulary& words) {
  std::vector<std::string> pieces;
  (void)value
      .foreach_piece([&](const isl::set&, const isl::aff& piece) {
        if (const std::string text = formula(piece, words); !llvm::is_contained(pieces, text))
          pieces.push_back(text);
        return isl::stat::ok();
      })
      .is_error();
  if (pieces.size() > 2)
    pieces = {pieces.front(), "…"};
  return pieces.empty() ? "0" : join(pieces, " or ");
}

std::string formula(const isl::constraint& constraint, const Vocabulary& words) {
  return solve(constraint, words).text();
}

std::string formula(const isl::set& set, const Vocabulary& words) {
  std::vector<std::string> alternatives;
  const isl::basic_set_list parts = isl::manage(isl_set_compute_divs(set.copy())).basic_set_list();
  for (const isl::basic_set& part : parts)
    alternatives.push_back(conjunction(part, words));
  return alternatives.empty() ? "never" : join(alternatives, " or ");
}

} // namespace passwalk::polyhedral
