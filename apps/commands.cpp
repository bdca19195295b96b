#include "apps/frame/command.hpp"

namespace residua {

// Each is defined in the file of its name; the two studies of speed in study_speed.cpp.
Command corrupt_command();
Command detect_command();
Command eigs_command();
Command fuse_command();
Command generate_command();
Command import_command();
Command info_command();
Command links_anomalous_command();
Command links_complete_command();
Command links_learn_command();
Command links_predict_command();
Command links_score_command();
Command nodes_command();
Command partition_command();
Command plan_command();
Command report_command();
Command study_amortization_command();
Command study_links_command();
Command study_nodes_command();
Command study_roc_command();
Command study_scaling_command();

std::vector<Command> all_commands() {
  std::vector<Command> commands;
  commands.push_back(detect_command());
  commands.push_back(eigs_command());
  commands.push_back(links_anomalous_command());
  commands.push_back(links_predict_command());
  commands.push_back(links_score_command());
  commands.push_back(links_learn_command());
  commands.push_back(links_complete_command());
  commands.push_back(nodes_command());
  commands.push_back(info_command());
  commands.push_back(import_command());
  commands.push_back(generate_command());
  commands.push_back(corrupt_command());
  commands.push_back(fuse_command());
  commands.push_back(partition_command());
  commands.push_back(plan_command());
  commands.push_back(study_roc_command());
  commands.push_back(study_amortization_command());
  commands.push_back(study_links_command());
  commands.push_back(study_nodes_command());
  commands.push_back(study_scaling_command());
  commands.push_back(report_command());
  return commands;
}

}  // namespace residua
