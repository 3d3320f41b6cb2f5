#pragma once

#include <optional>
#include <string>
#include <vector>

namespace passwalk {

struct Choice {
  std::string value;
  /// Empty shows the value.
  std::string label;
};

/// One setting of a lab. Controls, `--set`, help and validation all come from this.
struct Option {
  enum class Type { Choice, Switch, Integer, Text };
  /// Where the window puts the control. `Step` shows it only on the steps that name it.
  enum class Place { Menu, Source, Sizes, Step };

  /// A name that ends in `.*` declares a family, such as `param.*`.
  std::string name;
  std::string label;
  std::string help;
  Type type = Type::Choice;
  Place place = Place::Menu;
  /// The default in a lab's declaration, the value in force in a trace. Switches are on or off.
  std::string value;
  /// Empty in a declaration when the choices depend on the program.
  std::vector<Choice> choices;
  int minimum = 0;
  int maximum = 0;
  /// The part of a wide range that is worth dragging through; typing reaches the rest.
  int sliderMinimum = 0;
  int sliderMaximum = 0;
  /// The option exists only once the lab has found it in the program.
  bool discovered = false;

  bool covers(const std::string& optionName) const;
  /// Why `candidate` is not allowed, if it is not.
  std::optional<std::string> objection(const std::string& candidate) const;
  /// The allowed values, as help shows them.
  std::string range() const;
};

struct LabInfo {
  std::string name;
  std::string title;
  std::string summary;
  std::vector<Option> options;
};

} // namespace passwalk
