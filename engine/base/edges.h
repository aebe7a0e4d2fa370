// The edges that leave one node of a graph whose nodes are numbered.
#pragma once
#include <stddef.h>
#include <stdint.h>

typedef struct {
    uint32_t target, label;
} Edge;

typedef struct {
    const Edge *items;
    size_t count;
} Edges;
