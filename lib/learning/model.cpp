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
    archive(classifier->name, classifier->logistic.intercept);
    archive.each(classifier->features, plain);
    archive.each(classifier->logistic.weights, plain);
    archive.each(classifier->scales, [&](auto& scale) { archive(scale.mean, scale.factor); });
    archive.each(classifier->parameters, plain);
  }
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
  PartReader::require(model.classifier.is_whole() && model.activity.is_whole());
  parts.erase(kPart);
  model.parts = std::move(parts);
  return model;
}

}  // namespace residua::learning
