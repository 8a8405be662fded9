/* Uses every field of version 1, so that a field which moves or changes its meaning fails a test.
 * y[i] = factor * table[0] * x[i] + shift, and `above` says whether x[i] > 4. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "abi.h"

enum { X, TABLE, Y, ABOVE };

typedef struct old_job {
  size_t n;
  double factor;
  double shift;
} old_job;

static gh_status refuse(gh_error* error, gh_status status, const char* text, const char* name) {
  snprintf(error->message, sizeof error->message, "%s", text);
  snprintf(error->parameter, sizeof error->parameter, "%s", name);
  return status;
}

static gh_status open_job(const void* user, const gh_problem* p, void** instance, gh_error* error) {
  static const char* const signs[] = {"plus", "minus"};
  int64_t extents[] = {2, 3};
  p->extents(p->context, "shape", "of x", extents, 2);
  old_job job = {(size_t)(extents[0] * extents[1]), *(const double*)user, 0};
  job.factor *= (double)p->integer(p->context, "factor", "", 1, 0, 9);
  job.shift = p->real(p->context, "shift", "", 0, -9, 9);
  if (p->choice(p->context, "sign", "", signs, 2) == 1) job.factor = -job.factor;
  if (p->boolean(p->context, "refuse", "", 0)) return refuse(error, GH_BAD_INPUT, "no", "refuse");
  if ((*p->path(p->context, "file", "") != 0) != p->given(p->context, "file")) return GH_FAILED;

  const uint64_t shape[] = {(uint64_t)extents[0], (uint64_t)extents[1], 1};
  const gh_buffer buffers[] = {
      {sizeof(gh_buffer), "x", GH_F32, 0, 0, 2, shape, 1},
      {sizeof(gh_buffer), "table", GH_I16, GH_BUFFER_CONSTANT, 0, 1, shape + 2, 0},
      {sizeof(gh_buffer), "y", GH_F32, GH_BUFFER_OUTPUT | GH_BUFFER_OVERWRITES, X, 2, shape, 0},
      {sizeof(gh_buffer), "above", GH_U8, GH_BUFFER_OUTPUT, 0, 2, shape, 0}};
  for (size_t i = 0; i < 4; ++i) p->buffer(p->context, &buffers[i]);
  const gh_work work = {sizeof work, 900, 300, 100, GH_F32, 1};
  p->work(p->context, &work);
  p->depth_limit(p->context, 3);
  *instance = malloc(sizeof job);
  if (*instance == NULL) return GH_FAILED;
  *(old_job*)*instance = job;
  return GH_OK;
}

static void release(const void* user, void* memory) {
  (void)user;
  free(memory);
}

static gh_status generate(const void* user, const void* it, const gh_generate* in, gh_error* e) {
  (void)user, (void)e;
  for (size_t i = 0; i < ((const old_job*)it)->n; ++i) {
    uint64_t word = 0;
    in->random->words(in->random->context, X, i, 1, &word);
    ((float*)in->buffers[X])[i] = (float)(1 + word % 8);
  }
  *(int16_t*)in->buffers[TABLE] = 5;
  return GH_OK;
}

static gh_status reference(const void* user, const void* it, const gh_reference* ref, gh_error* e) {
  (void)user, (void)e;
  const old_job* job = it;
  const float* x = ref->buffers[X];
  gh_expected* y = ref->expected[Y];
  gh_expected* above = ref->expected[ABOVE];
  for (size_t i = 0; i < job->n; ++i) {
    y->rule[i] = GH_RULE_VALUE | GH_RULE_ALLOWED | GH_RULE_MAGNITUDE;
    ((double*)y->value)[i] = job->factor * 5 * x[i] + job->shift;
    y->allowed[i] = 0.25;
    y->magnitude[i] = 0x1p20; /* with a depth of 3, a further 0.25 */
    above->rule[i] = GH_RULE_VALUE | GH_RULE_ANSWER;
    ((uint8_t*)above->value)[i] = x[i] > 4;
  }
  y->flags = GH_EXPECTED_ESTIMATED;
  snprintf(above->yes, sizeof above->yes, "high");
  snprintf(above->no, sizeof above->no, "low");
  ref->metric(ref->context, "factor", job->factor);
  return GH_OK;
}

static gh_status review(const void* user, const void* it, const gh_review* result, gh_error* e) {
  (void)user, (void)it, (void)e;
  result->metric(result->context, "table", *(const int16_t*)result->buffers[TABLE]);
  return GH_OK;
}

static gh_status set_up(const void* user, const void* it, const gh_setup* setup, void** plan,
                        gh_error* error) {
  (void)user, (void)it;
  uint32_t index = 0;
  const gh_buffer* table = setup->buffer(setup->context, "table", 0, GH_I16, &index);
  const gh_value* shift = setup->parameter(setup->context, "shift", GH_VALUE_REAL);
  const gh_value* sign = setup->parameter(setup->context, "sign", GH_VALUE_TEXT);
  const gh_value* factor = setup->parameter(setup->context, "factor", GH_VALUE_INTEGER);
  if (!table || !shift || !sign || !factor || !setup->buffers[index]) return GH_FAILED;
  if (factor->integer == 0) return refuse(error, GH_UNSUPPORTED, "not with zero", "");

  double* state = setup->state(setup->context, 2 * sizeof(double));
  if (!state || !setup->scratch(setup->context, 24)) return GH_FAILED;
  state[0] = (strcmp(sign->text, "minus") == 0 ? -2.0 : 2.0) * (double)factor->integer *
             *(const int16_t*)setup->constants[index];
  state[1] = shift->real + (double)setup->knob(setup->context, "eighths") / 8;
  setup->depth(setup->context, 3);
  *plan = state;
  return GH_OK;
}

static gh_status launch(const void* user, const void* it, void* plan, const gh_launch* on,
                        gh_error* error) {
  (void)user, (void)error;
  const double* state = plan;
  float* y = on->buffers[Y];
  on->begin_stage(on->context, "all");
  for (size_t i = 0; i < ((const old_job*)it)->n; ++i) {
    ((uint8_t*)on->buffers[ABOVE])[i] = y[i] > 4;
    y[i] = (float)(state[0] * y[i] + state[1]);
  }
  on->end_stage(on->context);
  return GH_OK;
}

gh_status gpuharness_plugin(const gh_plugin** plugin, gh_error* error) {
  (void)error;
  static const double two = 2;
  static const int64_t values[] = {0, 2};
  static const gh_knob knob = {sizeof knob, "eighths", "of error", 0, 0, 8, values, 2};
  static const gh_knob* const knobs[] = {&knob};
  static const gh_operation job = {sizeof job, "job",    "old",     &two,  open_job,
                                   release,    generate, reference, review};
  static const gh_variant loop = {sizeof loop, "v1/job", "loop", GH_BACKEND_HOST, GH_VARIANT_VENDOR,
                                  knobs,       1,        NULL,   set_up,          launch,
                                  NULL};
  static const gh_operation* const operations[] = {&job};
  static const gh_variant* const variants[] = {&loop};
  static const gh_plugin all = {sizeof all, GH_ABI_VERSION, "v1", "cc", "-old", operations,
                                1,          variants,       1};
  *plugin = &all;
  return GH_OK;
}
