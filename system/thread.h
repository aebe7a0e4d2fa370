// Starts the long-lived threads of the player and the language server.
#pragma once
#include <pthread.h>

// With a stack as large as a main thread's, which deep patterns need, and no signals.
pthread_t thread_start(void *(*run)(void *), void *context);
