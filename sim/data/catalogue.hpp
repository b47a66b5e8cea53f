// The data files that a game can use: the built-in ones, and a user's.
//
// A kind of file is a struct with a `name`, a `static constexpr std::string_view kind`, and a
// `static T read(const Table&, const Catalogue&)`. Its files go anywhere below sim/data.
#pragma once

#include <any>
#include <map>
#include <mutex>

#include "data/table.hpp"
#include "fairshot/game.hpp"

namespace fairshot::sim {

/// The `name` of each item.
std::vector<std::string> names_of(const auto& items) {
  std::vector<std::string> names;
  names.reserve(items.size());
  for (const auto& item : items) names.push_back(item.name);
  return names;
}

/// Any thread may use one. Its functions throw `InputError`, and what they return lives as long as it does.
class Catalogue {
 public:
  /// The built-in files and these, each of which replaces a built-in one of its kind and name. Callers with the same
  /// files share one catalogue.
  static std::shared_ptr<const Catalogue> with(std::span<const DataSource> user_files = {});

  /// For `Description::version`, so that peers whose data files differ refuse each other.
  std::uint32_t version() const { return version_; }

  /// Built-in ones first, each group in the order of its paths.
  template <typename T>
  const std::vector<T>& all() const {
    const std::lock_guard lock(mutex_);
    std::any& cached = read_[T::kind];
    if (!cached.has_value()) {
      std::vector<T> items;
      for (const DataFile& file : files_) {
        if (file.kind() != T::kind) continue;
        file.read([&](const Table& table) { items.push_back(T::read(table, *this)); });
        items.back().name = file.name();
      }
      cached = std::move(items);
    }
    return std::any_cast<const std::vector<T>&>(cached);
  }

  /// For a kind that has one file, which is named after the kind.
  template <typename T>
  const T& only() const {
    const std::vector<T>& items = all<T>();
    if (items.size() == 1) return items.front();
    const std::string kind(T::kind);
    throw InputError(items.back().name + ": a file of kind '" + kind + "' must be named " + kind + ".toml");
  }

  /// Null if there is none.
  template <typename T>
  const T* find(std::string_view name) const {
    for (const T& item : all<T>()) {
      if (same_name(item.name, name)) return &item;
    }
    return nullptr;
  }

  /// The same, where it is an error that there is none.
  template <typename T>
  const T& named(std::string_view name) const {
    if (const T* item = find<T>(name)) return *item;
    throw InputError("unknown " + std::string(T::kind) + " '" + std::string(name) + "'" +
                     suggestion(name, names_of(all<T>())));
  }

  /// The same, where an empty name stands for the first.
  template <typename T>
  const T& named_or_first(std::string_view name) const {
    return name.empty() ? all<T>().front() : named<T>(name);
  }

  /// The one that `key` of another file names.
  template <typename T>
  const T& named_by(const Table& table, std::string_view key) const {
    std::vector<std::string_view> names;
    for (const T& item : all<T>()) names.push_back(item.name);
    return all<T>()[table.choice(key, names)];
  }

 private:
  std::vector<DataFile> files_;
  std::uint32_t version_ = 1;
  mutable std::recursive_mutex mutex_;
  mutable std::map<std::string_view, std::any> read_;
};

}  // namespace fairshot::sim
