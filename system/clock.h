// The system's monotonic clock.
#pragma once

double monotonic_seconds(void);
void sleep_seconds(double seconds);
