/* y = x * x, written straight against the C ABI. */
#include <float.h>
#include <stdio.h>
#include <stdlib.h>

#include "gpuharness/abi.h"

enum { X, Y }; /* the buffers, in the order of their declaration */

/* The instance is the number of items. */
static gh_status open_square(const void* user, const gh_problem* p, void** instance,
                             gh_error* error) {
  (void)user;
  uint64_t* n = malloc(sizeof *n);
  if (n == NULL) {
    snprintf(error->message, sizeof error->message, "out of memory");
    return GH_FAILED;
  }
  *n = (uint64_t)p->integer(p->context, "n", "the number of items", 1 << 20, 0, INT64_C(1) << 40);
  gh_buffer buffer = {.size = sizeof buffer, .name = "x", .type = GH_F32, .rank = 1, .shape = n};
  p->buffer(p->context, &buffer);
  buffer.name = "y";
  buffer.flags = GH_BUFFER_OUTPUT;
  p->buffer(p->context, &buffer);
  const gh_work work = {
      .size = sizeof work, .bytes = 8 * (double)*n, .flops = (double)*n, .flop_type = GH_F32};
  p->work(p->context, &work);
  *instance = n;
  return GH_OK;
}

static void close_square(const void* user, void* instance) {
  (void)user;
  free(instance);
}

/* Uniform in [1, 2), so that no square underflows. */
static gh_status generate(const void* user, const void* n, const gh_generate* in, gh_error* error) {
  (void)user, (void)error;
  float* x = in->buffers[X];
  for (uint64_t i = 0; i < *(const uint64_t*)n; ++i) {
    uint64_t word = 0;
    in->random->words(in->random->context, X, i, 1, &word);
    x[i] = 1 + (float)(word >> 41) * 0x1p-23F;
  }
  return GH_OK;
}

/* The product is exact in double, and a float holds it after one rounding. */
static gh_status reference(const void* user, const void* n, const gh_reference* ref,
                           gh_error* error) {
  (void)user, (void)error;
  const float* x = ref->buffers[X];
  const gh_expected* y = ref->expected[Y];
  for (uint64_t i = 0; i < *(const uint64_t*)n; ++i) {
    const double square = (double)x[i] * x[i];
    y->rule[i] = GH_RULE_VALUE | GH_RULE_ALLOWED;
    ((double*)y->value)[i] = square;
    y->allowed[i] = square * FLT_EPSILON / 2;
  }
  return GH_OK;
}

static gh_status launch(const void* user, const void* n, void* plan, const gh_launch* on,
                        gh_error* error) {
  (void)user, (void)plan, (void)error;
  const float* x = on->buffers[X];
  float* y = on->buffers[Y];
  for (uint64_t i = 0; i < *(const uint64_t*)n; ++i) y[i] = x[i] * x[i];
  return GH_OK;
}

gh_status gpuharness_plugin(const gh_plugin** plugin, gh_error* error) {
  (void)error;
  static const gh_operation square = {.size = sizeof square,
                                      .name = "square",
                                      .summary = "y = x * x",
                                      .open = open_square,
                                      .close = close_square,
                                      .generate = generate,
                                      .reference = reference};
  static const gh_variant loop = {.size = sizeof loop,
                                  .operation = "plain_c/square",
                                  .name = "loop",
                                  .backend = GH_BACKEND_HOST,
                                  .launch = launch};
  static const gh_operation* const operations[] = {&square};
  static const gh_variant* const variants[] = {&loop};
  static const gh_plugin published = {.size = sizeof published,
                                      .abi_version = GH_ABI_VERSION,
                                      .name = "plain_c",
                                      .compiler = __VERSION__,
                                      .operations = operations,
                                      .operation_count = 1,
                                      .variants = variants,
                                      .variant_count = 1};
  *plugin = &published;
  return GH_OK;
}
