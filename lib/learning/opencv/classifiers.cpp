#include <algorithm>
#include <cmath>
#include <functional>
#include <map>
#include <opencv2/core.hpp>
#include <opencv2/ml.hpp>

#include "learning/classifier_module.hpp"

namespace residua::learning {
namespace {

namespace ml = cv::ml;
using cv::Mat;

/// From rows to a column of margins.
using Margins = std::function<Mat(const Mat& rows)>;

/// `links` is a column of floats, 0 or 1. Trees that regress on it give shares, where classes would give
/// votes.
struct Method {
  void (*train)(const Mat& rows, const Mat& links, cv::FileStorage& out);
  Margins (*load)(const cv::FileStorage& in);
};

constexpr int kNeighbours = 50;
constexpr int kHiddenUnits = 16;
constexpr int kCentres = 64;
constexpr int kLeafRows = 40;

Mat as_classes(const Mat& links) {
  Mat classes;
  links.convertTo(classes, CV_32S);
  return classes;
}

Mat log_odds_of(const Mat& shares) {
  constexpr double kLeast = 0.01;
  Mat odds;
  cv::log((cv::max(shares, 0) + kLeast) / (cv::max(1 - shares, 0) + kLeast), odds);
  return odds;
}

void save(const ml::StatModel& model, cv::FileStorage& out, const char* name = "model") {
  out << name << "{";
  model.write(out);
  out << "}";
}

void fit(ml::StatModel& model, const Mat& rows, const Mat& responses, cv::FileStorage& out) {
  CV_Assert(model.train(rows, ml::ROW_SAMPLE, responses));
  save(model, out);
}

/// OpenCV asks for cross-validated pruning by default, and crashes on it.
void shape_trees(ml::DTrees& trees, int depth) {
  trees.setCVFolds(0);
  trees.setMaxDepth(depth);
  trees.setMinSampleCount(kLeafRows);
  trees.setRegressionAccuracy(0);
}

template <class Model>
cv::Ptr<Model> restored(const cv::FileNode& node) {
  cv::Ptr<Model> model = Model::create();
  model->read(node);
  CV_Assert(model->isTrained());
  return model;
}

template <class Model, int kFlags, bool kShares>
Margins load_model(const cv::FileStorage& in) {
  return [model = restored<Model>(in["model"])](const Mat& rows) {
    Mat results;
    model->predict(rows, results, kFlags);
    return kShares ? log_odds_of(results) : results;
  };
}

void train_svm(const Mat& rows, const Mat& links, cv::FileStorage& out) {
  const auto svm = ml::SVM::create();
  svm->setGamma(0.5 / rows.cols);
  svm->setTermCriteria({cv::TermCriteria::MAX_ITER + cv::TermCriteria::EPS, 100 * rows.rows, 1e-3});
  fit(*svm, rows, as_classes(links), out);
}

void train_tree(const Mat& rows, const Mat& links, cv::FileStorage& out) {
  const auto tree = ml::DTrees::create();
  shape_trees(*tree, 6);
  fit(*tree, rows, links, out);
}

void train_perceptron(const Mat& rows, const Mat& links, cv::FileStorage& out) {
  const auto network = ml::ANN_MLP::create();
  network->setLayerSizes(std::vector<int>{rows.cols, kHiddenUnits, 1});
  network->setActivationFunction(ml::ANN_MLP::SIGMOID_SYM, 1, 1);
  network->setTermCriteria({cv::TermCriteria::MAX_ITER + cv::TermCriteria::EPS, 60, 1e-9});
  fit(*network, rows, links, out);
}

void train_neighbours(const Mat& rows, const Mat& links, cv::FileStorage& out) {
  const auto nearest = ml::KNearest::create();
  nearest->setIsClassifier(false);
  nearest->setDefaultK(std::min(kNeighbours, 1 + rows.rows / 8));
  fit(*nearest, rows, links, out);
}

// OpenCV's own Bayes classifier has full covariances. A naive one is a single diagonal Gaussian for each
// class.
void train_bayes(const Mat& rows, const Mat& links, cv::FileStorage& out) {
  constexpr double kLeastVariance = 0.01;
  for (const bool linked : {false, true}) {
    Mat means(1, rows.cols, CV_64F);
    Mat variances(1, rows.cols, CV_64F);
    for (int column = 0; column < rows.cols; ++column) {
      cv::Scalar mean;
      cv::Scalar deviation;
      cv::meanStdDev(rows.col(column), mean, deviation, links == (linked ? 1 : 0));
      means.at<double>(column) = mean[0];
      variances.at<double>(column) = deviation[0] * deviation[0] + kLeastVariance;
    }
    const auto gaussian = ml::EM::create();
    gaussian->setClustersNumber(1);
    gaussian->setTermCriteria({cv::TermCriteria::MAX_ITER, 1, 0});
    CV_Assert(gaussian->trainE(rows, means, std::vector<Mat>{Mat::diag(variances)}, Mat::ones(1, 1, CV_64F)));
    save(*gaussian, out, linked ? "linked" : "unlinked");
  }
}

Margins load_bayes(const cv::FileStorage& in) {
  return [linked = restored<ml::EM>(in["linked"]),
          unlinked = restored<ml::EM>(in["unlinked"])](const Mat& rows) {
    Mat margins(rows.rows, 1, CV_64F);
    for (int row = 0; row < rows.rows; ++row) {
      // Features that repeat one another make the ratio far too sure.
      margins.at<double>(row) = std::asinh(linked->predict2(rows.row(row), cv::noArray())[0] -
                                           unlinked->predict2(rows.row(row), cv::noArray())[0]);
    }
    return margins;
  };
}

/// A Gaussian of each row's distance from each centre, and a 1.
Mat activations(const Mat& rows, const Mat& centres) {
  Mat squares;
  cv::batchDistance(rows, centres, squares, CV_32F, cv::noArray(), cv::NORM_L2SQR);
  squares.convertTo(squares, CV_64F, -0.5 / rows.cols);
  cv::exp(squares, squares);
  cv::hconcat(squares, Mat::ones(rows.rows, 1, CV_64F), squares);
  return squares;
}

void train_rbf(const Mat& rows, const Mat& links, cv::FileStorage& out) {
  constexpr double kRidge = 0.01;
  Mat nearest;
  Mat centres;
  cv::kmeans(rows, std::min(kCentres, 1 + rows.rows / 8), nearest, {cv::TermCriteria::MAX_ITER, 20, 0}, 1,
             cv::KMEANS_PP_CENTERS, centres);
  const Mat hidden = activations(rows, centres);
  Mat weights;
  cv::solve(hidden.t() * hidden + kRidge * Mat::eye(hidden.cols, hidden.cols, CV_64F),
            hidden.t() * cv::Mat_<double>(links), weights, cv::DECOMP_CHOLESKY);
  out << "centres" << centres << "weights" << weights;
}

Margins load_rbf(const cv::FileStorage& in) {
  return [centres = in["centres"].mat(), weights = in["weights"].mat()](const Mat& rows) {
    return Mat(activations(rows, centres) * weights);
  };
}

void train_bagging(const Mat& rows, const Mat& links, cv::FileStorage& out) {
  const auto trees = ml::RTrees::create();
  shape_trees(*trees, 8);
  trees->setActiveVarCount(rows.cols);
  trees->setTermCriteria({cv::TermCriteria::MAX_ITER, 25, 0});
  fit(*trees, rows, links, out);
}

void train_boosting(const Mat& rows, const Mat& links, cv::FileStorage& out) {
  const auto trees = ml::Boost::create();
  shape_trees(*trees, 2);
  trees->setBoostType(ml::Boost::GENTLE);
  trees->setWeakCount(60);
  fit(*trees, rows, as_classes(links), out);
}

const Method& method_named(const std::string& name) {
  static const std::map<std::string, Method> kMethods = {
      {"svm", {train_svm, load_model<ml::SVM, ml::StatModel::RAW_OUTPUT, false>}},
      {"decision-tree", {train_tree, load_model<ml::DTrees, 0, true>}},
      {"perceptron", {train_perceptron, load_model<ml::ANN_MLP, 0, true>}},
      {"nearest-neighbors", {train_neighbours, load_model<ml::KNearest, 0, true>}},
      {"naive-bayes", {train_bayes, load_bayes}},
      {"rbf-network", {train_rbf, load_rbf}},
      {"bagging", {train_bagging, load_model<ml::RTrees, 0, true>}},
      {"boosted-trees", {train_boosting, load_model<ml::Boost, ml::DTrees::PREDICT_SUM, false>}}};
  return kMethods.at(name);
}

template <class T>
Mat matrix_of(Span<const T> values, std::size_t rows) {
  return Mat(std::vector<T>(values.begin(), values.end()), true).reshape(1, static_cast<int>(rows));
}

class Trained : public TrainedClassifier {
 public:
  explicit Trained(Margins margins) : margins_(std::move(margins)) {}

  [[nodiscard]] std::vector<float> margins(Span<const float> rows, std::size_t width) const override {
    const cv::Mat_<float> column(margins_(matrix_of(rows, rows.size() / width)));
    return {column.begin(), column.end()};
  }

 private:
  Margins margins_;
};

class Module : public ClassifierModule {
 public:
  /// The ranks have the cores already, and threads would add sums up in any order.
  Module() { cv::setNumThreads(0); }

  [[nodiscard]] std::string train(const std::string& name, Span<const float> rows,
                                  Span<const std::uint8_t> links, std::uint64_t seed) const override {
    cv::theRNG() = cv::RNG(seed);
    cv::FileStorage out(".yml", cv::FileStorage::WRITE | cv::FileStorage::MEMORY);
    method_named(name).train(matrix_of(rows, links.size()), cv::Mat_<float>(matrix_of(links, links.size())),
                             out);
    return out.releaseAndGetString();
  }

  [[nodiscard]] std::unique_ptr<TrainedClassifier> load(const std::string& name,
                                                        const std::string& text) const override {
    const cv::FileStorage in(text, cv::FileStorage::READ | cv::FileStorage::MEMORY);
    return std::make_unique<Trained>(method_named(name).load(in));
  }
};

}  // namespace

extern "C" const ClassifierModule* residua_classifiers_1() {
  static const Module kModule;
  return &kModule;
}

}  // namespace residua::learning
