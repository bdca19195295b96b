#pragma once

namespace residua {

/// From now on this signal no longer ends the process, and is only noted for `take_stop_signal`.
void catch_stop_signal(int signal);

/// The last such signal that this process has had since the call before, or 0.
int take_stop_signal();

}  // namespace residua
