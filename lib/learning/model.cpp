#include "learning/model.hpp"

#include "learning/part_archive.hpp"

namespace residua::learning {
namespace {

constexpr const char* kPart = "pairs";

template <class Archive, class Model>
void transfer(Archive& archive, Model& model) {
  const auto plain = [&](auto& field) { archive(field); };
  archive(model.graph.kind, model.graph.weighted, model.graph.timed, model.latest_time);
  archive.each(model.attributes, [&](auto& input) { archive(input.name, input.numeric); });
  archive(model.sampling.linked, model.sampling.even, model.sampling.walks);
  for (auto* classifier : {&model.classifier, &model.activity}) {
    archive(classifier->name, classifier->logistic.intercept, classifier->trained);
    archive.each(classifier->features, plain);
    archive.each(classifier->logistic.weights, plain);
    archive.each(classifier->means, plain);
    archive.each(classifier->deviations, plain);
  }
}

bool is_whole(const Classifier& classifier) {
  const std::size_t width = classifier.features.size();
  if (classifier.name == kLogistic) return classifier.logistic.weights.size() == width;
  return width > 0 && classifier.logistic.weights.size() == 2 && classifier.means.size() == width &&
         classifier.deviations.size() == width;
}

}  // namespace

ModelParts parts_of(const LinkModel& model) {
  PartWriter writer;
  transfer(writer, model);
  ModelParts parts = model.parts;
  parts[kPart] = std::move(writer.part);
  return parts;
}

LinkModel model_of(ModelParts parts) {
  LinkModel model;
  PartReader reader{parts[kPart]};
  transfer(reader, model);
  PartReader::require(is_whole(model.classifier) && is_whole(model.activity));
  parts.erase(kPart);
  model.parts = std::move(parts);
  return model;
}

}  // namespace residua::learning
