/* The boundary between gpuharness and a plugin, in C.
 *
 * Every struct that may grow starts with its size, and grows only at its end: a reader treats the
 * fields past `size` as zero. No exception crosses the boundary. Strings are UTF-8, and are copied
 * by whoever receives them. A pointer to a struct of the harness is valid for the call it is passed
 * to. Buffers are named by their index, in the order in which `open` declared them. */
#ifndef GPUHARNESS_ABI_H
#define GPUHARNESS_ABI_H

/* NOLINTBEGIN(modernize-*, performance-enum-size): this header is C. */
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define GH_ABI_VERSION 1
#define GH_ENTRY_POINT "gpuharness_plugin"

typedef int32_t gh_status;
enum {
  GH_OK = 0,
  GH_FAILED = 1,      /* the case fails */
  GH_BAD_INPUT = 2,   /* the user's parameter or file is at fault: exit status 2 */
  GH_UNSUPPORTED = 3, /* this variant cannot do this problem: the case is skipped */
  GH_DEVICE_ERROR = 4 /* the GPU reported an error: the case counts as crashed */
};

/* Filled by a function that returns anything but GH_OK. */
typedef struct gh_error {
  size_t size;
  char message[1024];
  char parameter[64]; /* the parameter or knob at fault, or empty */
} gh_error;

typedef uint32_t gh_type;
enum { GH_I8, GH_U8, GH_I16, GH_U16, GH_I32, GH_U32, GH_I64, GH_U64, GH_F32, GH_F64 };
enum { GH_F16 = 10, GH_BF16, GH_C64, GH_C128 }; /* a complex number has its real part first */
enum { GH_E4M3 = 14, GH_E5M2, GH_BOOL };        /* a bool is one byte, which holds 0 or 1 */
enum { GH_ANY_TYPE = 1024 };                    /* for gh_setup's `buffer` */

/* A number format that a variant computes in. */
typedef uint32_t gh_format;
enum {
  GH_FORMAT_NONE,
  GH_FORMAT_F64,
  GH_FORMAT_F32,
  GH_FORMAT_TF32,
  GH_FORMAT_F16,
  GH_FORMAT_BF16,
  GH_FORMAT_E4M3,
  GH_FORMAT_E5M2
};

enum {
  GH_ARITHMETIC_FAST_MATH = 1,    /* intrinsics such as __expf. It includes flushing */
  GH_ARITHMETIC_FLUSH_TO_ZERO = 2 /* subnormal numbers may become zero */
};

/* Where a variant is less precise than IEEE arithmetic in the reference's type. All zero: nowhere.
 * This struct does not grow. */
typedef struct gh_arithmetic {
  gh_format accumulator;  /* of sums and dot products */
  gh_format tensor_cores; /* the format of their operands */
  uint64_t flags;
} gh_arithmetic;

/* ---- Declaring a problem ---- */

enum {
  GH_BUFFER_OUTPUT = 1,    /* otherwise an input */
  GH_BUFFER_CONSTANT = 2,  /* an input that a variant's set-up may read */
  GH_BUFFER_OVERWRITES = 4 /* an output that lives in the memory of the input `overwrites` */
};

typedef struct gh_buffer {
  size_t size;
  const char* name;
  gh_type type;
  uint32_t flags;
  uint32_t overwrites;
  uint32_t rank;
  const uint64_t* shape; /* row-major */
  uint64_t offset;       /* elements between a 256-byte boundary and the buffer's start */
  /* The elements at the end of each row that hold no data. `shape` includes them. The harness
   * fills them with poison, and in an output they must stay untouched. */
  uint64_t padding;
} gh_buffer;

/* The least that any variant must do. */
typedef struct gh_work {
  size_t size;
  double bytes;
  double flops;
  double items;
  gh_type flop_type; /* GH_F32 or GH_F64 */
  uint32_t nominal;  /* non-zero: a clever variant may skip some of it */
} gh_work;

/* Each parameter function declares the parameter, and returns the config's value or the fallback.
 * After a bad value it returns the fallback; the harness reports the value when `open` returns. */
typedef struct gh_problem {
  size_t size;
  void* context;
  int64_t (*integer)(void* context, const char* name, const char* help, int64_t fallback,
                     int64_t min, int64_t max);
  double (*real)(void* context, const char* name, const char* help, double fallback, double min,
                 double max);
  int32_t (*boolean)(void* context, const char* name, const char* help, int32_t fallback);
  /* Returns an index into `choices`. The first is the fallback. */
  size_t (*choice)(void* context, const char* name, const char* help, const char* const* choices,
                   size_t count);
  /* Positive integers written as 8x8x16. `values` holds the fallback and receives the result. */
  void (*extents)(void* context, const char* name, const char* help, int64_t* values, size_t count);
  /* An existing file or folder, or "". Valid until `open` returns. */
  const char* (*path)(void* context, const char* name, const char* help);
  /* Non-zero if the config gives the parameter, or an array for the input, of this name. */
  int32_t (*given)(void* context, const char* name);
  uint32_t (*buffer)(void* context, const gh_buffer* buffer);
  void (*work)(void* context, const gh_work* work);
  /* The largest depth that a variant may declare: see GH_RULE_MAGNITUDE. */
  void (*depth_limit)(void* context, uint64_t depth);
  /* The most host memory that the generator, the reference or the review takes for itself. */
  void (*working_memory)(void* context, uint64_t bytes);
} gh_problem;

/* ---- Inputs, reference and review: all in host memory ---- */

/* Each buffer has an endless sequence of random words, which the run's seed determines. `words`
 * copies a stretch of it, and may be called from many threads. */
typedef struct gh_random {
  size_t size;
  const void* context;
  void (*words)(const void* context, uint32_t buffer, uint64_t first, size_t count, uint64_t* out);
} gh_random;

/* A problem is timed on its declared inputs, and also checked on the other sets. */
typedef uint32_t gh_input_set;
enum {
  GH_SET_DECLARED,
  GH_SET_LARGE,
  GH_SET_SMALL,
  GH_SET_SHIFTED,
  GH_SET_NEGATIVE,
  GH_SET_INTEGERS,
  GH_SET_SPIKE,
  GH_SET_SPECIAL
};

/* A generator that calls neither `input_set` nor `vary` is asked only for the declared inputs. One
 * that returns GH_UNSUPPORTED for another set declines that set. */
typedef struct gh_generate {
  size_t size;
  void* const* buffers; /* inputs start as zeros; outputs are null */
  const gh_random* random;
  void* context;
  /* A flag for each buffer. An input that is all zero needs its flag set, to show the intent. */
  uint8_t* filled;
  gh_input_set (*input_set)(void* context);
  /* Turns the declared values of a real input into those of the current set. They stay between
   * `low` and `high`, which may be infinite, and stay whole numbers if `whole` is not zero. */
  void (*vary)(void* context, uint32_t buffer, double low, double high, int32_t whole);
} gh_generate;

/* How one output element is judged: GH_RULE_VALUE with any of the other bits. Integers must be
 * equal, unless they are answers. A real that is expected to be NaN or infinite must be so; any
 * other may err by the sum of the terms that its bits select. The error of a complex number is the
 * modulus of the difference. */
enum {
  GH_RULE_VALUE = 1,      /* `value` is set */
  GH_RULE_SAME_BITS = 2,  /* no error, and the same sign of zero; any NaN matches any NaN */
  GH_RULE_ALLOWED = 4,    /* term: `allowed` */
  GH_RULE_MAGNITUDE = 8,  /* term: the error of a sum of this `magnitude`, at the variant's depth */
  GH_RULE_ANSWER = 16,    /* an integer that says no with zero, and yes with any other value */
  GH_RULE_UNDECIDED = 32, /* too close to call: both answers pass, and a real is left unchecked */
  GH_RULE_STATISTICAL = 64, /* with GH_RULE_ALLOWED: `likely` is set too */
  GH_RULE_COUNTED =
      128 /* with GH_RULE_ALLOWED: it counts roundings, but not how they are amplified */
};

/* Whole rules for elements that have no single right value. */
enum {
  GH_RULE_UNTOUCHED = GH_RULE_SAME_BITS, /* it keeps the bits that it had before the launch */
  GH_RULE_ANYTHING = GH_RULE_UNDECIDED,  /* it is not checked, and need not be written */
  /* An integer from `value` to `value` + `allowed`. GH_RULE_COUNTED may be added. */
  GH_RULE_INTERVAL = GH_RULE_VALUE | GH_RULE_UNDECIDED | GH_RULE_ALLOWED,
  /* An integer whose right answers were passed to `list`. `value` is one of them. */
  GH_RULE_LISTED = GH_RULE_VALUE | GH_RULE_UNDECIDED | GH_RULE_SAME_BITS
};

/* The error to expect when roundings are independent, as shares of `allowed`: a bound on the
 * systematic part, and one on the standard deviation of the rest. */
typedef struct gh_likely_error {
  float bias;
  float scale;
} gh_likely_error;

enum {
  GH_EXPECTED_SAMPLED = 1,   /* elements may be left without a rule: written and finite suffices */
  GH_EXPECTED_ESTIMATED = 2, /* the tolerances are estimates, not bounds */
  GH_EXPECTED_STATISTICAL = 4,   /* the review judges it by statistics, so the audit exempts it */
  GH_EXPECTED_ONE_MAGNITUDE = 8, /* `magnitude[0]` is that of every element */
  GH_EXPECTED_DERIVED = 16 /* `allowed` follows from an error model that holds for any inputs */
};

/* Arrays with an entry for each element. They start as zeros and cost memory only where written. */
typedef struct gh_expected {
  size_t size;
  uint8_t* rule;
  void* value; /* double for reals, two doubles for complex numbers, else the buffer's type */
  double* allowed;
  double* magnitude;
  uint32_t flags;
  char yes[32]; /* what the answers are called in messages and metrics: "yes" and "no" at first */
  char no[32];
  /* With GH_OPERATION_IN_PARTS: how many elements at each end are not wanted in this call. */
  size_t unwanted_before;
  size_t unwanted_after;
  gh_likely_error* likely;
  /* The two functions may be called from many threads, for ranges that do not overlap. */
  void* context;
  /* Each of `count` elements holds a different one of the answers, which are sign-extended. */
  void (*list)(void* context, size_t first, size_t count, const uint64_t* answers,
               size_t answer_count);
  /* The range may be in any order, which is the same in all of `outputs`. They have equal sizes,
   * and this output is the first of them. */
  void (*any_order)(void* context, size_t first, size_t count, const uint32_t* outputs,
                    size_t output_count);
} gh_expected;

typedef struct gh_reference {
  size_t size;
  void* context;
  const void* const* buffers;   /* outputs are null */
  gh_expected* const* expected; /* inputs are null */
  const gh_random* random;
  void (*metric)(void* context, const char* name, double value);
  gh_input_set input_set;
  /* A sentence about the problem, which the reports show with each of its cases. */
  void (*note)(void* context, const char* text);
  gh_arithmetic arithmetic; /* of the variant that will be judged */
  /* A reference whose tolerances depend on `arithmetic` sets this flag. It is then called again for
   * a variant that declares another. */
  uint8_t* used_arithmetic;
} gh_reference;

typedef struct gh_review {
  size_t size;
  void* context;
  const void* const* buffers; /* inputs as they were before the launch, outputs after it */
  void (*metric)(void* context, const char* name, double value);
} gh_review;

enum {
  /* The reference leaves unwanted elements unwritten. To save memory, it may then be called again
   * and again for a problem, each time for a part of every output. */
  GH_OPERATION_IN_PARTS = 1
};

typedef struct gh_operation {
  size_t size;
  const char* name; /* without the plugin's name */
  const char* summary;
  const void* user;
  /* Declares parameters, buffers and work. Runs when a config is read, so it must be cheap. */
  gh_status (*open)(const void* user, const gh_problem* problem, void** instance, gh_error* error);
  void (*close)(const void* user, void* instance);
  gh_status (*generate)(const void* user, const void* instance, const gh_generate* generate,
                        gh_error* error);
  gh_status (*reference)(const void* user, const void* instance, const gh_reference* reference,
                         gh_error* error);
  /* May be null. Sees whole outputs whose elements have passed; may fail the case. */
  gh_status (*review)(const void* user, const void* instance, const gh_review* review,
                      gh_error* error);
  uint32_t flags;
} gh_operation;

/* ---- Variants: buffers are in the backend's memory ---- */

/* A boolean is also an integer, an integer also a real, and every parameter also text. */
enum { GH_VALUE_INTEGER, GH_VALUE_REAL, GH_VALUE_TEXT };

/* The field of the kind that was asked for is set. */
typedef struct gh_value {
  size_t size;
  int64_t integer;
  double real;
  const char* text;
} gh_value;

typedef struct gh_setup {
  size_t size;
  void* context;
  void* const* buffers;         /* the addresses for every launch; only constants hold data yet */
  const void* const* constants; /* host copies of the constant inputs; other entries are null */
  void* stream;                 /* a cudaStream_t; null on the host */
  int64_t (*knob)(void* context, const char* name);
  /* Both return 256-byte aligned memory that lasts for the case, or null if there is none left.
   * Scratch is poisoned before each checked launch. State is the set-up's to initialise. */
  void* (*scratch)(void* context, size_t bytes);
  void* (*state)(void* context, size_t bytes);
  /* The most roundings that a term of a sum passes through. */
  void (*depth)(void* context, uint64_t depth);
  /* The problem by name, for a variant that has no instance. When one of these returns null, the
   * set-up should return any error: the harness reports the cause. Results last for the set-up. */
  const gh_value* (*parameter)(void* context, const char* name, uint32_t kind);
  /* `flags` is 0 or GH_BUFFER_OUTPUT. A buffer of another type than `type` skips the case. */
  const gh_buffer* (*buffer)(void* context, const char* name, uint32_t flags, gh_type type,
                             uint32_t* index);
  /* The buffer with this index, or null after the last one, which is no error. */
  const gh_buffer* (*buffer_at)(void* context, uint32_t index);
} gh_setup;

typedef struct gh_launch {
  size_t size;
  void* context;
  void* const* buffers;
  void* stream;
  void (*begin_stage)(void* context, const char* name);
  void (*end_stage)(void* context);
  /* For a long launch, from the thread that called it. While `done` grows there is no time-out. */
  void (*progress)(void* context, uint64_t done, uint64_t total);
} gh_launch;

typedef struct gh_knob {
  size_t size;
  const char* name;
  const char* help;
  int64_t fallback;
  int64_t min;
  int64_t max;
  const int64_t* values; /* those worth searching; may be none */
  size_t value_count;
} gh_knob;

enum { GH_BACKEND_HOST, GH_BACKEND_CUDA };

enum {
  GH_VARIANT_VENDOR = 1,       /* it calls a vendor's library. Speed-ups are given against it */
  GH_VARIANT_SYNCHRONISES = 2, /* waits for the GPU, or queues more than the driver holds */
  GH_VARIANT_REPRODUCIBLE = 4, /* gives the same bits in every launch, and is held to that */
  GH_VARIANT_BASELINE = 8,     /* speed-ups are given against it, where no vendor's variant ran */
  /* For a framework that cannot be given a stream. The GPU is idle when `launch` is called, and
   * must be idle when it returns. The time runs from its first kernel's start to its last's end. */
  GH_VARIANT_OWN_STREAM = 16
};

typedef struct gh_variant {
  size_t size;
  const char* operation; /* "plugin/name". For another plugin's, `instance` is null below */
  const char* name;
  uint32_t backend;
  uint32_t flags;
  const gh_knob* const* knobs;
  size_t knob_count;
  const void* user;
  /* Untimed; may be null. */
  gh_status (*set_up)(const void* user, const void* instance, const gh_setup* setup, void** plan,
                      gh_error* error);
  /* Null if this build of the plugin lacks the variant: its cases are skipped. */
  gh_status (*launch)(const void* user, const void* instance, void* plan, const gh_launch* launch,
                      gh_error* error);
  /* May be null. */
  void (*tear_down)(const void* user, void* plan);
  gh_arithmetic arithmetic;
  /* These two are for a launch that returns arrays of its own. They are untimed, may be null, and
   * queue their work on the stream. `prepare` is called each time that the outputs have been
   * poisoned. `collect` copies the last launch's results into the outputs, before they are read. */
  gh_status (*prepare)(const void* user, void* plan, gh_error* error);
  gh_status (*collect)(const void* user, void* plan, gh_error* error);
} gh_variant;

typedef struct gh_plugin {
  size_t size;
  uint32_t abi_version;
  const char* name;
  const char* compiler;
  const char* compiler_flags;
  const gh_operation* const* operations;
  size_t operation_count;
  const gh_variant* const* variants;
  size_t variant_count;
} gh_plugin;

/* The one symbol that a plugin exports. What it returns must last until the library is closed. */
__attribute__((visibility("default"))) gh_status gpuharness_plugin(const gh_plugin** plugin,
                                                                   gh_error* error);

#ifdef __cplusplus
}
#endif
/* NOLINTEND(modernize-*, performance-enum-size) */

#endif
