// gumption decides what game characters do, with behavior trees and utility AI.
//
// A tree is data, from a file or built in code. A registry holds the game's tasks. Together they make a behavior,
// which is checked once and shared. An agent is one character's progress through it, and a crowd packs many.
//
// ERRORS. A function that can fail returns a `GumptionResult`, and `gumption_last_error` says more. Unless its
// comment says otherwise it has then changed nothing, and what it gives through a pointer is zero.
//
// HANDLES. Objects are named by small structs, passed by value. All zeroes is null. Once an object is destroyed its
// handle is refused for good. Objects may be destroyed in any order: each keeps what it needs of the others.
//
// OPTIONS. A struct whose name ends in `Def` or `Options` must come from its `gumption_default_` function. Where a
// comment says so, NULL means the defaults. New options take the place of `reserved`, so sizes never change.
//
// MEMORY. Text is UTF-8 and ends in a zero. The library copies all that it is given, but for pointers named
// `user_data` or `context`, which it only hands back. You never free what it gives you: text is lent until the
// same thread next calls the same function, and lists and bytes are copied to your buffer.
//
// BUFFERS. A function that fills one writes as much as fits and gives the whole count. If that is more than the
// capacity it returns GUMPTION_ERROR_SHORT_BUFFER. To ask only for the count, pass NULL and 0.
//
// TIME is seconds of game time, rounded to the nanosecond: not negative, and under 292 years.
//
// THREADS. Any thread may call any function. An agent, or a crowd with all its agents, serves one thread at a time:
// another gets GUMPTION_ERROR_BUSY at once. All other objects may be used by many threads. Callbacks run on the
// thread that ticks.
//
// CALLBACKS must return: no exception, `longjmp` or switch of fibers may leave one. They may call any function on
// other objects. On their own agent they may call `gumption_agent_get` and `gumption_agent_active`; an instant or
// an action's tick may call `gumption_agent_set`, and an action's tick `gumption_agent_reset`. Anything else on that
// agent, its crowd or the crowd's other agents is GUMPTION_ERROR_REENTRY.
//
// This file is generated from crates/gumption-c/src/api. Licence: MIT or Apache-2.0.

#ifndef GUMPTION_H
#define GUMPTION_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

// ---------------------------------------------------------------------------------------------------------------------
// Results
// ---------------------------------------------------------------------------------------------------------------------

/// What a function returns. Later releases may add codes.
typedef enum GumptionResult {
    /// It worked.
    GUMPTION_OK = 0,
    /// A handle is all zeroes.
    GUMPTION_ERROR_NULL_HANDLE = 1,
    /// A handle's object was destroyed, never was or is of another type, or a `GumptionCall` is over.
    GUMPTION_ERROR_STALE_HANDLE = 2,
    /// A pointer that is needed is NULL.
    GUMPTION_ERROR_NULL_POINTER = 3,
    /// A number is NaN or out of range.
    GUMPTION_ERROR_BAD_NUMBER = 4,
    /// An enum has none of its values.
    GUMPTION_ERROR_BAD_ENUM = 5,
    /// Text is not UTF-8.
    GUMPTION_ERROR_BAD_TEXT = 6,
    /// A struct of options did not come from its defaults function, or does not make sense.
    GUMPTION_ERROR_BAD_DEF = 7,
    /// A buffer is too small. The count says how much is needed.
    GUMPTION_ERROR_SHORT_BUFFER = 8,
    /// Another thread is using the agent or the crowd.
    GUMPTION_ERROR_BUSY = 9,
    /// A callback used an agent or a crowd that is in the middle of calling it.
    GUMPTION_ERROR_REENTRY = 10,
    /// Only another kind of callback may do this: a condition has asked for a reset, say.
    GUMPTION_ERROR_WRONG_CALLBACK = 11,
    /// A callback returned what it must not. That counted as failure, and the tick went on.
    GUMPTION_ERROR_BAD_ANSWER = 12,
    /// There is no key, signal, label, subtree, variable or task of that name.
    GUMPTION_ERROR_NOT_FOUND = 13,
    /// A value does not fit its key.
    GUMPTION_ERROR_WRONG_TYPE = 14,
    /// The function is not for this agent, node or build, or the task was not bound with the option that it needs.
    GUMPTION_ERROR_UNSUPPORTED = 15,
    /// A tree has errors, or does not fit the tasks. The message lists them all, with their lines.
    GUMPTION_ERROR_BAD_TREE = 16,
    /// A save is damaged, too new, or of another kind of thing.
    GUMPTION_ERROR_BAD_SAVE = 17,
    /// The system refused a file or a socket.
    GUMPTION_ERROR_IO = 18,
    /// A bug in gumption, which stopped the call half-way. An agent that it struck can be reset or destroyed.
    GUMPTION_ERROR_PANIC = 19,
} GumptionResult;

/// What went wrong in this thread's last call that failed, or "". It is lent until the next one fails.
const char *gumption_last_error(void);

/// If that was GUMPTION_ERROR_BAD_TREE: the file that has the first error, or else "". It is lent as the message is.
const char *gumption_last_error_file(void);

/// The line of that error, from 1, or else zero.
size_t gumption_last_error_line(void);

/// A result in a word or two, such as "stale handle". The text lasts for ever.
const char *gumption_result_name(GumptionResult result);

/// The library's version, such as "1.2.3". The text lasts for ever.
const char *gumption_version(void);

// ---------------------------------------------------------------------------------------------------------------------
// Handles
// ---------------------------------------------------------------------------------------------------------------------

/// Nodes and their settings, as plain data.
typedef struct GumptionTree {
    /// Zero if null.
    uint64_t id;
} GumptionTree;

/// A tree file that is watched for changes.
typedef struct GumptionTreeFile {
    /// Zero if null.
    uint64_t id;
} GumptionTreeFile;

/// The game's tasks, by name.
typedef struct GumptionRegistry {
    /// Zero if null.
    uint64_t id;
} GumptionRegistry;

/// A tree and its tasks, checked and compiled.
typedef struct GumptionBehavior {
    /// Zero if null.
    uint64_t id;
} GumptionBehavior;

/// Many agents of one behavior, packed together.
typedef struct GumptionCrowd {
    /// Zero if null.
    uint64_t id;
} GumptionCrowd;

/// The keys that several agents have in common.
typedef struct GumptionSharedBlackboard {
    /// Zero if null.
    uint64_t id;
} GumptionSharedBlackboard;

/// The choice rule of the `utility` node, with no tree.
typedef struct GumptionSelector {
    /// Zero if null.
    uint64_t id;
} GumptionSelector;

/// The state of an agent, a crowd, a selector or a shared blackboard, for a save game.
typedef struct GumptionSave {
    /// Zero if null.
    uint64_t id;
} GumptionSave;

/// The way by which the editor's debugger reaches the game.
typedef struct GumptionDebugLink {
    /// Zero if null.
    uint64_t id;
} GumptionDebugLink;

/// One character's progress through a behavior, on its own or in a crowd.
typedef struct GumptionAgent {
    /// Zero if null. No two agents of one crowd ever have the same.
    uint64_t id;
    /// Null for an agent on its own.
    GumptionCrowd crowd;
} GumptionAgent;

/// A node of a tree that is being built. It lasts as long as its tree.
typedef struct GumptionNode {
    /// Zero if null.
    uint64_t id;
    /// The tree that it is in.
    GumptionTree tree;
} GumptionNode;

// ---------------------------------------------------------------------------------------------------------------------
// Values
// ---------------------------------------------------------------------------------------------------------------------

/// The type of a value or of a setting.
typedef enum GumptionType {
    /// No value: an empty key, or a setting that is left out.
    GUMPTION_TYPE_NONE = 0,
    /// In `as.boolean`.
    GUMPTION_TYPE_BOOL = 1,
    /// In `as.integer`.
    GUMPTION_TYPE_INT = 2,
    /// In `as.number`. It is finite.
    GUMPTION_TYPE_FLOAT = 3,
    /// In `as.text`. What C has no type for, such as the range `1s..3s`, is text too.
    GUMPTION_TYPE_TEXT = 4,
    /// In `as.seconds`.
    GUMPTION_TYPE_DURATION = 5,
    /// In `as.vector`. It is finite.
    GUMPTION_TYPE_VECTOR = 6,
    /// In `as.entity`.
    GUMPTION_TYPE_ENTITY = 7,
    /// Only for building trees: the `$key` named in `as.text`.
    GUMPTION_TYPE_KEY = 8,
    /// Only for building trees: the `(expression)` in `as.text`.
    GUMPTION_TYPE_EXPRESSION = 9,
    /// Only for declaring a setting: it takes any value.
    GUMPTION_TYPE_ANY = 10,
} GumptionType;

/// The contents of a value.
typedef union GumptionContents {
    /// True or false.
    bool boolean;
    /// A whole number.
    int64_t integer;
    /// Any number.
    double number;
    /// Text.
    const char *text;
    /// A span of game time.
    double seconds;
    /// Three coordinates.
    float vector[3];
    /// The game's own number for one of its entities.
    uint64_t entity;
    /// Room for later types.
    uint64_t reserved[2];
} GumptionContents;

/// The value of a key, a setting or a target. All zeroes is none.
typedef struct GumptionValue {
    /// Says which member of `as` to read.
    GumptionType type;
    /// The value.
    GumptionContents as;
} GumptionValue;

/// No value. Writing it clears a key.
GumptionValue gumption_none(void);

/// True or false.
GumptionValue gumption_bool(bool boolean);

/// A whole number.
GumptionValue gumption_int(int64_t integer);

/// Any number.
GumptionValue gumption_float(double number);

/// Text. The value only points to it; the function that takes the value copies it.
GumptionValue gumption_text(const char *text);

/// A span of game time.
GumptionValue gumption_duration(double seconds);

/// Three coordinates.
GumptionValue gumption_vector(float x, float y, float z);

/// One of the game's entities.
GumptionValue gumption_entity(uint64_t entity);

/// For a node's setting: the key with this name, without its `$`.
GumptionValue gumption_key(const char *name);

/// For a node's setting: an expression, such as "$health < 30".
GumptionValue gumption_expression(const char *expression);

// ---------------------------------------------------------------------------------------------------------------------
// Trees from files
//
// The format is told from the contents: `.bt`, Behavior3, BehaviorTree.CPP, postfix text or bytecode.
// ---------------------------------------------------------------------------------------------------------------------

/// A format that a tree can be written in.
typedef enum GumptionFormat {
    /// `.bt` text.
    GUMPTION_FORMAT_BT = 0,
    /// Postfix commands as text.
    GUMPTION_FORMAT_POSTFIX = 1,
    /// Postfix commands as bytes.
    GUMPTION_FORMAT_BYTECODE = 2,
    /// Behavior3's JSON.
    GUMPTION_FORMAT_BEHAVIOR3 = 3,
} GumptionFormat;

/// Reads a tree file, and the files that it uses.
GumptionResult gumption_tree_load(const char *path, GumptionTree *tree);

/// Reads a tree from text.
GumptionResult gumption_tree_parse(const char *text, GumptionTree *tree);

/// Reads a tree from a file's bytes, such as those of a packed asset. `name` is what messages call the file.
///
/// What is wrong in them is reported, with all other errors, when a behavior is made or reloaded.
GumptionResult gumption_tree_read(const char *name, const void *bytes, size_t size, GumptionTree *tree);

/// Destroys a tree. Behaviors that were made from it go on.
GumptionResult gumption_tree_destroy(GumptionTree tree);

/// Makes the subtree with this name the one that agents start in.
GumptionResult gumption_tree_set_main(GumptionTree tree, const char *name);

/// Lets each agent have its own value for this parameter of the entry tree, in behaviors that are made from the tree.
///
/// The parameter becomes a key, for `gumption_agent_set_parameter`, and stays one through reloads. Making a behavior
/// fails if it is used where only a fixed value may stand.
GumptionResult gumption_tree_per_agent(GumptionTree tree, const char *name);

/// Replaces the variable `<name>` with a value. Text is read as each setting needs it, so "2s" serves as a duration.
GumptionResult gumption_tree_resolve(GumptionTree tree, const char *name, GumptionValue value);

/// Fills a buffer with the bytes of a file that reads back as this tree. No zero is added.
GumptionResult gumption_tree_to_bytes(GumptionTree tree,
                                      GumptionFormat format,
                                      void *buffer,
                                      size_t capacity,
                                      size_t *count);

/// Starts to watch a tree file and the files that it uses. Nothing is read yet, and no thread is started.
GumptionResult gumption_tree_file_create(const char *path, GumptionTreeFile *file);

/// Gives a new tree, for you to destroy, at the first call and whenever a file has changed. Otherwise it gives null.
///
/// A change counts once two calls in a row find the files the same. Errors wait as for `gumption_tree_read`.
GumptionResult gumption_tree_file_changed(GumptionTreeFile file, GumptionTree *tree);

/// Stops watching.
GumptionResult gumption_tree_file_destroy(GumptionTreeFile file);

// ---------------------------------------------------------------------------------------------------------------------
// Trees in code
//
// Nodes and settings have the names that they have in a `.bt` file, and are checked when a behavior is made.
// ---------------------------------------------------------------------------------------------------------------------

/// A `name=value` of a node. A flag word, such as `reactive`, is true.
typedef struct GumptionSetting {
    /// Its name.
    const char *name;
    /// Its value. None leaves it out.
    GumptionValue value;
} GumptionSetting;

/// Describes a node.
typedef struct GumptionNodeDef {
    /// A keyword, such as "sequence" or "wait". For a task: "condition", "instant", "action" or "composite".
    const char *kind;
    /// The task, option, scorer, signal or subtree that it names, or NULL.
    const char *name;
    /// Its `@label` without the `@`, or NULL.
    const char *label;
    /// Its title, or NULL.
    const char *title;
    /// Its settings.
    const GumptionSetting *settings;
    /// How many there are.
    size_t setting_count;
    /// Leave it as it is.
    uint64_t reserved[8];
} GumptionNodeDef;

/// A node of this kind, with this name or NULL, and with nothing else.
GumptionNodeDef gumption_default_node_def(const char *kind, const char *name);

/// Makes a tree, with one subtree called "main", and gives its root. The tree is `root->tree`.
GumptionResult gumption_tree_create(const GumptionNodeDef *def, GumptionNode *root);

/// Adds a subtree for `run` nodes to call. `root` may be NULL.
GumptionResult gumption_tree_add_subtree(GumptionTree tree,
                                         const char *name,
                                         const GumptionNodeDef *def,
                                         GumptionNode *root);

/// Gives the first node with this label, in a tree from anywhere.
GumptionResult gumption_tree_find(GumptionTree tree, const char *label, GumptionNode *node);

/// Adds a last child. A "key" is added to a subtree's root, and becomes that subtree's declaration. `node` may be NULL.
GumptionResult gumption_node_add(GumptionNode parent, const GumptionNodeDef *def, GumptionNode *node);

/// Gives the subtree with this root a parameter. If its default is none, every `run` must pass it.
GumptionResult gumption_node_add_parameter(GumptionNode root, const char *name, GumptionValue default_value);

// ---------------------------------------------------------------------------------------------------------------------
// Callbacks
// ---------------------------------------------------------------------------------------------------------------------

/// A composite's answer: it succeeds.
#define GUMPTION_NEXT_SUCCESS -1

/// A composite's answer: it fails.
#define GUMPTION_NEXT_FAILURE -2

/// Why a composite is asked what comes next.
typedef enum GumptionCue {
    /// It starts a run.
    GUMPTION_CUE_START = 0,
    /// A new tick has begun while a child runs. Only a `reactive` node is asked then.
    GUMPTION_CUE_RUNNING = 1,
    /// A child has succeeded.
    GUMPTION_CUE_SUCCEEDED = 2,
    /// A child has failed.
    GUMPTION_CUE_FAILED = 3,
} GumptionCue;

/// The result of ticking an action or a whole tree.
typedef enum GumptionStatus {
    /// It finished without doing what it set out to do.
    GUMPTION_FAILURE = 0,
    /// It finished, and did.
    GUMPTION_SUCCESS = 1,
    /// It needs more ticks.
    GUMPTION_RUNNING = 2,
} GumptionStatus;

/// What a callback is handed. It and all that it points to are lent until the callback returns.
///
/// Later releases may add fields at the end.
typedef struct GumptionCall {
    /// The agent that calls.
    GumptionAgent agent;
    /// What was passed to the function that led here: a tick, a reset, a load or a destroy.
    void *context;
    /// The agent's `user_data`.
    void *agent_data;
    /// The task's `user_data`.
    void *task_data;
    /// In the order of their declaration. Each has its declared type, or is none if it is optional and left out.
    /// An output shows what its key holds, or none if that is of another type. An abort handler gets the values that
    /// its action last got.
    const GumptionValue *settings;
    /// How many were declared.
    size_t setting_count;
    /// The `state_size` bytes of an action or a composite, or NULL. They may move between calls.
    void *state;
    /// In an action's tick: the time handed to it now. It is zero if an earlier action took this tick's time.
    double seconds;
    /// In an action's tick: all the time handed to it since it started, this tick's included.
    double elapsed;
    /// In an action's tick: whether it starts now.
    bool is_first;
    /// In an action's tick: whether a `pause` has made it stand still since its last.
    bool was_paused;
} GumptionCall;

/// What a composite is told. Later releases may add fields at the end.
typedef struct GumptionQuestion {
    /// Why it is asked.
    GumptionCue cue;
    /// The index of the child that the cue is about, or -1.
    int32_t child;
    /// How many children it has: one at least.
    int32_t children;
    /// The agent's clock, in seconds.
    double clock;
} GumptionQuestion;

/// A condition, `name?`, which has no side effects; or an instant, `name!`, which does something at once.
typedef bool (*GumptionTestFn)(const GumptionCall *call);

/// An instant that cannot fail.
typedef void (*GumptionSureFn)(const GumptionCall *call);

/// One tick of an action.
typedef GumptionStatus (*GumptionActionFn)(const GumptionCall *call);

/// Cleans up after an action. Every run that starts either finishes or gets exactly one of these calls.
typedef void (*GumptionAbortFn)(const GumptionCall *call);

/// Hears, once, that a `pause` has made an action stand still. Its next tick has `was_paused`, unless it is aborted first.
typedef void (*GumptionPauseFn)(const GumptionCall *call);

/// The input of `consider name`. One that is NaN, or outside 0 to 1 with no `from` and `to`, is zero and a fault.
typedef double (*GumptionScorerFn)(const GumptionCall *call);

/// Gives the target at index 0, 1, 2 and so on, for `option ... each=name`, and returns false when there are no more.
///
/// Text in a target is copied after the function returns, so it cannot be in a local variable.
typedef bool (*GumptionTargetsFn)(const GumptionCall *call, size_t index, GumptionValue *target);

/// A composite or decorator. Returns the index of the child to tick, GUMPTION_NEXT_SUCCESS or GUMPTION_NEXT_FAILURE.
typedef int32_t (*GumptionCompositeFn)(const GumptionCall *call, const GumptionQuestion *question);

/// From an instant or an action's tick: writes the key that the output at this index of `settings` names.
///
/// If the output is optional and left out, the result is GUMPTION_ERROR_NOT_FOUND.
GumptionResult gumption_call_write(const GumptionCall *call, size_t setting, GumptionValue value);

/// From the tick of an action that `may_sleep`: if it returns running, it is not called again for this long, or
/// until its agent is woken or signalled. INFINITY waits for that alone.
GumptionResult gumption_call_sleep(const GumptionCall *call, double seconds);

/// From a task that `gives_reasons`: says why, in case it now fails. `gumption_agent_failure` and the debugger show it.
GumptionResult gumption_call_explain(const GumptionCall *call, const char *reason);

/// From any callback of a task that `may_fault`: reports an error, such as an exception that it has caught.
///
/// The agent keeps a GUMPTION_FAULT_TASK with the message. A condition, an instant or an action then fails.
GumptionResult gumption_call_fault(const GumptionCall *call, const char *message);

/// From a task that `may_draw`: gives a number from 0 up to, but not including, 1.
///
/// Draws come from the agent's own stream, so they are saved with it and are the same on every platform.
GumptionResult gumption_call_draw_fraction(const GumptionCall *call, double *fraction);

/// The same for a whole number from 0 up to, but not including, `bound`. That cannot be 0.
GumptionResult gumption_call_draw_below(const GumptionCall *call, uint64_t bound, uint64_t *number);

/// The same for 64 random bits.
GumptionResult gumption_call_draw_bits(const GumptionCall *call, uint64_t *bits);

// ---------------------------------------------------------------------------------------------------------------------
// Tasks
//
// Binding a name again replaces the task of that name and kind. A name that is a keyword goes in backticks, as it
// does in a tree. Each `def` may be NULL.
// ---------------------------------------------------------------------------------------------------------------------

/// The largest `state_size`.
#define GUMPTION_MAX_STATE_SIZE 65536

/// Declares a setting of a task. A tree that gives it a wrong value, or none, is refused with the line.
typedef struct GumptionSettingDef {
    /// The `name` of `name=value`.
    const char *name;
    /// From GUMPTION_TYPE_BOOL to GUMPTION_TYPE_ENTITY, or GUMPTION_TYPE_ANY.
    GumptionType type;
    /// Whether a tree may leave it out although it has no default.
    bool is_optional;
    /// Whether it names a `$key` of this type, for `gumption_call_write`.
    bool is_output;
    /// Its value when a tree gives none.
    GumptionValue default_value;
    /// The least that a number may be. Default: -INFINITY.
    double min;
    /// The most that a number may be. Default: INFINITY.
    double max;
    /// For text: the only words that it may be. The task gets the word as it is spelt here.
    const char *const *choices;
    /// How many there are. Zero allows any text.
    size_t choice_count;
    /// What it is for, or NULL. The editor shows it.
    const char *doc;
    /// Leave it as it is.
    uint64_t reserved[8];
} GumptionSettingDef;

/// The options of a task.
typedef struct GumptionTaskDef {
    /// Handed to its callbacks as `task_data`, for as long as any agent can call it.
    void *user_data;
    /// Its settings, in the order in which bare values fill them.
    const GumptionSettingDef *settings;
    /// How many there are.
    size_t setting_count;
    /// The bytes that each agent keeps for one run of an action, or for a composite until a reset. They start as
    /// zeroes and are aligned to 16. They are copied and saved as they are, so keep pointers out of them.
    /// More than 32 are allocated at each start.
    size_t state_size;
    /// Whether an action may call `gumption_call_sleep`.
    bool may_sleep;
    /// Whether a condition, an instant or an action may call `gumption_call_explain`.
    bool gives_reasons;
    /// Whether a task with no settings lets trees give any, as a stand-in must.
    bool ignores_settings;
    /// What it does, or NULL. The editor shows it.
    const char *doc;
    /// Whether a condition, an instant or an action's tick may call the `gumption_call_draw_` functions.
    bool may_draw;
    /// Whether its callbacks may call `gumption_call_fault`.
    bool may_fault;
    /// Leave it as it is.
    uint8_t reserved_flags[6];
    /// Leave it as it is.
    uint64_t reserved[7];
} GumptionTaskDef;

/// A setting that every tree must give, with any value of this type.
GumptionSettingDef gumption_default_setting_def(const char *name, GumptionType type);

/// A task with no data, settings or state.
GumptionTaskDef gumption_default_task_def(void);

/// Makes a registry with nothing bound.
GumptionResult gumption_registry_create(GumptionRegistry *registry);

/// Destroys a registry. Behaviors have their own copies.
GumptionResult gumption_registry_destroy(GumptionRegistry registry);

/// Binds the condition `name?`.
GumptionResult gumption_registry_bind_condition(GumptionRegistry registry,
                                                const char *name,
                                                GumptionTestFn function,
                                                const GumptionTaskDef *def);

/// Binds the instant `name!`.
GumptionResult gumption_registry_bind_instant(GumptionRegistry registry,
                                              const char *name,
                                              GumptionTestFn function,
                                              const GumptionTaskDef *def);

/// Binds the instant `name!`, which cannot fail. An action that is sure to be replaced is then aborted before it.
GumptionResult gumption_registry_bind_sure_instant(GumptionRegistry registry,
                                                   const char *name,
                                                   GumptionSureFn function,
                                                   const GumptionTaskDef *def);

/// Binds the action `name`. `on_abort` may be NULL.
GumptionResult gumption_registry_bind_action(GumptionRegistry registry,
                                             const char *name,
                                             GumptionActionFn function,
                                             GumptionAbortFn on_abort,
                                             const GumptionTaskDef *def);

/// Binds the action `name`, with a callback for when a `pause` makes it stand still. Either handler may be NULL.
GumptionResult gumption_registry_bind_pausable_action(GumptionRegistry registry,
                                                      const char *name,
                                                      GumptionActionFn function,
                                                      GumptionAbortFn on_abort,
                                                      GumptionPauseFn on_pause,
                                                      const GumptionTaskDef *def);

/// Binds the scorer of `consider name`.
GumptionResult gumption_registry_bind_scorer(GumptionRegistry registry,
                                             const char *name,
                                             GumptionScorerFn function,
                                             const GumptionTaskDef *def);

/// Binds the targets of `option ... each=name`.
GumptionResult gumption_registry_bind_targets(GumptionRegistry registry,
                                              const char *name,
                                              GumptionTargetsFn function,
                                              const GumptionTaskDef *def);

/// Binds `name` with children: a composite or decorator. The engine keeps the aborts, the time and the budget.
GumptionResult gumption_registry_bind_composite(GumptionRegistry registry,
                                                const char *name,
                                                GumptionCompositeFn function,
                                                const GumptionTaskDef *def);

/// Removes the tasks of this name.
GumptionResult gumption_registry_unbind(GumptionRegistry registry, const char *name);

/// Writes the list of its tasks that `gumption check --tasks` and the editor read.
GumptionResult gumption_registry_write_manifest(GumptionRegistry registry, const char *path);

// ---------------------------------------------------------------------------------------------------------------------
// Behaviors
// ---------------------------------------------------------------------------------------------------------------------

/// In place of a number of steps: no budget in particular.
#define GUMPTION_DEFAULT_BUDGET -1

/// The options of a behavior.
typedef struct GumptionBehaviorDef {
    /// The steps that a tick may take, below 2^32. Default: 64, or more if a tick without loops could need more.
    /// A step is one callback, or a small piece of the engine's own work.
    int64_t budget;
    /// The passes in one tick after which a loop with no count yields. Default: 64.
    uint32_t loop_passes;
    /// The recursive calls that may be nested before one fails with a fault. Default: 256.
    uint32_t recursion_limit;
    /// Whether an unbound task is only a warning, and fails when it is reached.
    bool allows_unbound;
    /// The signals of one name that may wait for a `receive` or an `await`, from 1 and below 2^32. Default: 64.
    /// One more drops the oldest, and is a fault.
    uint64_t signal_limit;
    /// Leave it as it is.
    uint64_t reserved[7];
} GumptionBehaviorDef;

/// The usual options.
GumptionBehaviorDef gumption_default_behavior_def(void);

/// Checks a tree against the tasks, and compiles it. Later changes to either do not reach it. `def` may be NULL.
GumptionResult gumption_behavior_create(GumptionTree tree,
                                        GumptionRegistry registry,
                                        const GumptionBehaviorDef *def,
                                        GumptionBehavior *behavior);

/// Destroys the handle. Its agents and crowds go on, so this is safe in their callbacks too.
GumptionResult gumption_behavior_destroy(GumptionBehavior behavior);

/// Lends what was odd in the tree, though not wrong, or "".
GumptionResult gumption_behavior_warnings(GumptionBehavior behavior, const char **warnings);

/// Gives a behavior another tree, which each agent takes up at its next tick.
///
/// Running actions, timers and keys carry over where their nodes still exist. Any other action gets its one abort.
GumptionResult gumption_behavior_reload(GumptionBehavior behavior, GumptionTree tree);

/// Gives a behavior the tasks that a registry has now, as a reload gives it a tree.
///
/// A running action that was bound anew is aborted through its old callback.
GumptionResult gumption_behavior_update(GumptionBehavior behavior, GumptionRegistry registry);

// ---------------------------------------------------------------------------------------------------------------------
// Agents
//
// These work on an agent of a crowd too. Each `context` is handed to the callbacks that the function leads to.
// ---------------------------------------------------------------------------------------------------------------------

/// In place of a seed: the agent is numbered, from 0, among those of its crowd or else of its behavior.
#define GUMPTION_DEFAULT_SEED 18446744073709551615ull

/// The options of an agent.
typedef struct GumptionAgentDef {
    /// Handed to its callbacks as `agent_data`.
    void *user_data;
    /// Starts its random stream. Agents with one seed make the same draws, so an entity's number makes a good one.
    uint64_t seed;
    /// Leave it as it is.
    uint64_t reserved[8];
} GumptionAgentDef;

/// The options of one tick.
typedef struct GumptionTickOptions {
    /// The steps that it may take, below 2^32. By default it is the behavior's own budget.
    int64_t budget;
    /// Leave it as it is.
    uint64_t reserved[8];
} GumptionTickOptions;

/// An agent with no data and the default seed.
GumptionAgentDef gumption_default_agent_def(void);

/// Makes an agent on its own. `def` may be NULL.
GumptionResult gumption_agent_create(GumptionBehavior behavior,
                                     const GumptionAgentDef *def,
                                     GumptionAgent *agent);

/// Aborts what an agent runs, and destroys it.
GumptionResult gumption_agent_destroy(GumptionAgent agent, void *context);

/// Changes the `user_data` that an agent was made with.
GumptionResult gumption_agent_set_user_data(GumptionAgent agent, void *user_data);

/// Gives an agent's `user_data`.
GumptionResult gumption_agent_user_data(GumptionAgent agent, void **user_data);

/// Hands an agent game time and lets it decide. After the root finishes, the next tick starts it again.
///
/// A crowd keeps its agents' time, so for one of those `seconds` must be zero. `status` may be NULL. With
/// GUMPTION_ERROR_BAD_ANSWER the tick has happened, and the status is given.
GumptionResult gumption_agent_tick(GumptionAgent agent, double seconds, void *context, GumptionStatus *status);

/// The options of `gumption_agent_tick`.
GumptionTickOptions gumption_default_tick_options(void);

/// `gumption_agent_tick` with options, which may be NULL.
///
/// Out of steps, the status is running and the agent is suspended. Its next tick goes on from that very point.
GumptionResult gumption_agent_tick_with(GumptionAgent agent,
                                        double seconds,
                                        void *context,
                                        const GumptionTickOptions *options,
                                        GumptionStatus *status);

/// Aborts what an agent runs, and clears its timers, cooldowns, choices and a suspended tick. Its keys stay.
///
/// From the tick of one of its actions, the reset waits until that returns, and has that tick's context. From any
/// other of its callbacks it is GUMPTION_ERROR_WRONG_CALLBACK.
GumptionResult gumption_agent_reset(GumptionAgent agent, void *context);

/// Resets the branch with this label. It starts afresh when it is next reached, and the nodes above keep their place.
GumptionResult gumption_agent_reset_node(GumptionAgent agent, const char *label, void *context);

/// Wakes an agent, and makes `on NAME` true during its next whole tick.
/// The signal also waits in the agent's queue for any `receive` or `await` of that name.
///
/// If its tree has no such node the result is GUMPTION_ERROR_NOT_FOUND, but it is woken all the same.
GumptionResult gumption_agent_signal(GumptionAgent agent, const char *name);

/// Makes an agent's sleeping actions due at its next tick.
GumptionResult gumption_agent_wake(GumptionAgent agent);

/// Makes an agent's time pass this much faster than the game's: 0.5 is slow motion, and the default is 1.
///
/// At 0 it is frozen: a tick calls nothing and gives running, signals wait, and no time is paid back afterwards.
/// A scale that is negative, NaN, infinite or above a billion is GUMPTION_ERROR_BAD_NUMBER.
GumptionResult gumption_agent_set_time_scale(GumptionAgent agent, double scale);

/// Gives an agent's time scale.
GumptionResult gumption_agent_time_scale(GumptionAgent agent, double *scale);

// ---------------------------------------------------------------------------------------------------------------------
// What an agent is doing
// ---------------------------------------------------------------------------------------------------------------------

/// What went wrong in a fault. Later releases may add kinds.
typedef enum GumptionFaultKind {
    /// There is no fault.
    GUMPTION_FAULT_NONE = 0,
    /// A score was NaN or outside 0 to 1. It counted as zero.
    GUMPTION_FAULT_BAD_SCORE = 1,
    /// A tick would have taken the clock past 292 years. The agent was reset, and the tick failed.
    GUMPTION_FAULT_TIME_OVERFLOW = 2,
    /// A key that has no value was read.
    GUMPTION_FAULT_UNSET_KEY = 3,
    /// A value did not fit a key, a setting or an operator.
    GUMPTION_FAULT_WRONG_TYPE = 4,
    /// An operator overflowed, or divided by zero.
    GUMPTION_FAULT_ARITHMETIC = 5,
    /// A tree called itself past the recursion limit.
    GUMPTION_FAULT_RECURSION = 6,
    /// Any other.
    GUMPTION_FAULT_OTHER = 7,
    /// A signal was lost: too many were waiting, or it was sent to an entity that has no agent.
    GUMPTION_FAULT_LOST_SIGNAL = 8,
    /// A `plan` or an `achieve` gave up its search at the limit.
    GUMPTION_FAULT_SEARCH_LIMIT = 9,
    /// A child of `achieve` had a cost that is not a positive number. The search failed.
    GUMPTION_FAULT_BAD_COST = 10,
    /// A task has called `gumption_call_fault`.
    GUMPTION_FAULT_TASK = 11,
} GumptionFaultKind;

/// A node at one place in a behavior. Its texts are lent.
typedef struct GumptionPlace {
    /// Its task's name or its keyword: "chase", "wait".
    const char *name;
    /// Its label without the `@`, or "".
    const char *label;
    /// The way to it from the root: `selector/@rounds/wait[1]`.
    const char *path;
    /// Its line, from 1. It is zero in a tree that was built in code.
    size_t line;
    /// Room for later fields.
    uint64_t reserved[4];
} GumptionPlace;

/// A task that failed and said why.
typedef struct GumptionFailure {
    /// Lent. It is NULL if there is no failure.
    const char *reason;
    /// The task's node.
    GumptionPlace place;
} GumptionFailure;

/// A mistake in a tree that showed only at run time. Its node failed, and the agent went on.
typedef struct GumptionFault {
    /// What went wrong.
    GumptionFaultKind kind;
    /// The same in words, with the file and the line. It is lent, and NULL if there is no fault.
    const char *message;
    /// The line, from 1. It is zero in a tree that was built in code.
    uint64_t line;
    /// The file, which is lent, or "".
    const char *file;
    /// Room for later fields.
    uint64_t reserved[2];
} GumptionFault;

/// Gives the status of an agent's last tick. Before its first, that is running.
GumptionResult gumption_agent_status(GumptionAgent agent, GumptionStatus *status);

/// Gives whether an agent's last tick ran out of steps before it was decided.
GumptionResult gumption_agent_is_suspended(GumptionAgent agent, bool *is_suspended);

/// Fills a buffer with the actions, waits and `running` nodes that have started and not ended, in document order.
///
/// In a callback they are as at that moment. An action is among them during its tick, but not during its abort.
GumptionResult gumption_agent_active(GumptionAgent agent, GumptionPlace *buffer, size_t capacity, size_t *count);

/// Fills a buffer with the names of the states that an agent is in, outer ones first. They are lent.
GumptionResult gumption_agent_states(GumptionAgent agent, const char **buffer, size_t capacity, size_t *count);

/// Gives whether an agent is in a state of this name, at any depth.
GumptionResult gumption_agent_is_in_state(GumptionAgent agent, const char *name, bool *is_in_state);

/// Fills a buffer with the steps that an agent's plan has yet to finish, the running one first.
GumptionResult gumption_agent_plan(GumptionAgent agent, GumptionPlace *buffer, size_t capacity, size_t *count);

/// Gives how long an agent can go unticked and miss nothing, unless a key is written or it is woken: up to INFINITY.
GumptionResult gumption_agent_idle_time(GumptionAgent agent, double *seconds);

/// Gives how long until a wait ends, a timeout expires or a sleeping action is due: up to INFINITY.
GumptionResult gumption_agent_next_due(GumptionAgent agent, double *seconds);

/// Gives the last failure that had a reason, since the agent's last reset.
GumptionResult gumption_agent_failure(GumptionAgent agent, GumptionFailure *failure);

/// Takes the fault that an agent has kept. It keeps the first until then.
GumptionResult gumption_agent_take_fault(GumptionAgent agent, GumptionFault *fault);

// ---------------------------------------------------------------------------------------------------------------------
// The blackboard
//
// A key is named without its `$`. The game reaches the keys of the entry tree; a task usually gets them as settings.
// ---------------------------------------------------------------------------------------------------------------------

/// Gives a key's value, which is none if it has none. Text is lent.
///
/// In a crowd, a shared key is as the agent last saw it.
GumptionResult gumption_agent_get(GumptionAgent agent, const char *key, GumptionValue *value);

/// Writes a key, or with none clears it. The tree must have the key, and the value must fit its declared type.
GumptionResult gumption_agent_set(GumptionAgent agent, const char *key, GumptionValue value);

/// Gives a parameter of the entry tree a value for this agent, usually before its first tick.
///
/// One that has a default must have been given to `gumption_tree_per_agent`, or it is GUMPTION_ERROR_NOT_FOUND.
GumptionResult gumption_agent_set_parameter(GumptionAgent agent, const char *name, GumptionValue value);

/// Puts the keys that an agent's tree declares `shared` on this blackboard.
/// Its claims and shared cooldowns go there too, and all who have the blackboard are its squad.
///
/// Others see what it writes there once its next tick is over, or in a crowd once the frame is.
GumptionResult gumption_agent_share(GumptionAgent agent, GumptionSharedBlackboard board);

/// Makes an empty blackboard. Keys go by name, so agents of different behaviors can share it.
GumptionResult gumption_shared_blackboard_create(GumptionSharedBlackboard *board);

/// Destroys the handle. Agents that share the blackboard go on sharing it.
GumptionResult gumption_shared_blackboard_destroy(GumptionSharedBlackboard board);

/// Gives a key's value, which is none if it has none. Text is lent.
GumptionResult gumption_shared_blackboard_get(GumptionSharedBlackboard board, const char *key, GumptionValue *value);

/// Writes a key, or with none clears it. An agent whose tree declares it with another type sees no value.
GumptionResult gumption_shared_blackboard_set(GumptionSharedBlackboard board, const char *key, GumptionValue value);

// ---------------------------------------------------------------------------------------------------------------------
// Crowds
//
// A crowd ticks on the thread that calls. To use several threads, give each a crowd.
// ---------------------------------------------------------------------------------------------------------------------

/// The options of a crowd.
typedef struct GumptionCrowdDef {
    /// As for `gumption_crowd_set_budget`.
    int64_t budget;
    /// Whether frames skip each agent for its idle time, at no cost. Its tasks get the same calls in the same frames.
    bool lets_sleep;
    /// Leave it as it is.
    uint64_t reserved[8];
} GumptionCrowdDef;

/// What one frame of a crowd did.
typedef struct GumptionFrame {
    /// The agents that had their turn: all, unless some sleep, have an interval, or the budget ran out.
    size_t turns;
    /// The steps that they took.
    uint64_t steps;
    /// Room for later fields.
    uint64_t reserved[4];
} GumptionFrame;

/// A crowd that ticks every agent in every frame.
GumptionCrowdDef gumption_default_crowd_def(void);

/// Makes an empty crowd. `def` may be NULL.
GumptionResult gumption_crowd_create(GumptionBehavior behavior,
                                     const GumptionCrowdDef *def,
                                     GumptionCrowd *crowd);

/// Aborts what its agents run, and destroys them and the crowd.
GumptionResult gumption_crowd_destroy(GumptionCrowd crowd, void *context);

/// Adds an agent, which `gumption_agent_destroy` removes. `def` and `agent` may be NULL.
GumptionResult gumption_crowd_spawn(GumptionCrowd crowd, const GumptionAgentDef *def, GumptionAgent *agent);

/// Lets time pass for every agent, and ticks each in its turn. `frame` may be NULL.
///
/// With GUMPTION_ERROR_BAD_ANSWER the whole frame has happened, and the message is about the first such answer.
GumptionResult gumption_crowd_tick(GumptionCrowd crowd, double seconds, void *context, GumptionFrame *frame);

/// Fills a buffer with a crowd's agents, in the order of their turns.
GumptionResult gumption_crowd_agents(GumptionCrowd crowd, GumptionAgent *buffer, size_t capacity, size_t *count);

/// Limits the steps that all its agents together take in a frame. GUMPTION_DEFAULT_BUDGET lifts the limit.
///
/// A frame that runs out stops, and the next goes on from there. An agent that had to wait loses no time.
GumptionResult gumption_crowd_set_budget(GumptionCrowd crowd, int64_t budget);

/// Gives an agent of a crowd its turn only once in so many frames, from 1 to 255, with all the time since its last.
GumptionResult gumption_agent_set_interval(GumptionAgent agent, int32_t frames);

// ---------------------------------------------------------------------------------------------------------------------
// Signals
//
// A crowd delivers what its agents `send` to each other, after each frame. An agent on its own hands that to the game.
// ---------------------------------------------------------------------------------------------------------------------

/// Who a signal is for. Later releases may add kinds.
typedef enum GumptionRecipient {
    /// There is no signal.
    GUMPTION_TO_NONE = 0,
    /// The agent of its `entity`.
    GUMPTION_TO_ENTITY = 1,
    /// Every agent that shares the sender's blackboard, and the sender.
    GUMPTION_TO_SQUAD = 2,
} GumptionRecipient;

/// A signal that a `send` node has sent. Its texts are lent.
typedef struct GumptionSignal {
    /// Who it is for.
    GumptionRecipient to;
    /// With GUMPTION_TO_ENTITY.
    uint64_t entity;
    /// Its name, or NULL if there is no signal.
    const char *name;
    /// What it carries, or none.
    GumptionValue value;
    /// Room for later fields.
    uint64_t reserved[4];
} GumptionSignal;

/// `gumption_agent_signal`, with a value for the `into=` of a `receive` or an `await`.
GumptionResult gumption_agent_signal_with(GumptionAgent agent, const char *name, GumptionValue value);

/// Takes the oldest signal that an agent on its own has sent to others, for the game to deliver.
///
/// Ask after each tick, reset and load. To have what its `exit` hooks send as it ends, reset it before you destroy it.
GumptionResult gumption_agent_take_sent(GumptionAgent agent, GumptionSignal *signal);

/// Says that the signal last taken from an agent was for an entity with no agent. That is a fault at its `send`.
///
/// If that signal was not for an entity, or has been reported, the result is GUMPTION_ERROR_NOT_FOUND.
GumptionResult gumption_agent_report_undelivered(GumptionAgent agent);

/// Says which entity an agent of a crowd is, for `send ... to=$entity`. By default that is the `id` of its handle.
///
/// The crowd's save holds it, and `gumption_save_remap_entities` changes it with those in keys.
GumptionResult gumption_agent_set_entity(GumptionAgent agent, uint64_t entity);

/// Gives the entity that an agent of a crowd is.
GumptionResult gumption_agent_entity(GumptionAgent agent, uint64_t *entity);

// ---------------------------------------------------------------------------------------------------------------------
// Traces
//
// A traced agent keeps what happens in its ticks and resets, for the game to take afterwards. Its ticks are slower.
// ---------------------------------------------------------------------------------------------------------------------

/// The most events that an agent keeps. One more drops the oldest.
#define GUMPTION_MAX_EVENTS 4096

/// What happened in an event. Later releases may add kinds.
typedef enum GumptionEventKind {
    /// There is no event.
    GUMPTION_EVENT_NONE = 0,
    /// A condition was asked, and gave `status`. `text` is any reason.
    GUMPTION_EVENT_TESTED = 1,
    /// An instant was done, and gave `status`. `text` is any reason.
    GUMPTION_EVENT_DID = 2,
    /// An action was handed the time in `value`, and gave `status`. `text` is any reason.
    GUMPTION_EVENT_TICKED = 3,
    /// A `wait` or a `running` started.
    GUMPTION_EVENT_BEGAN = 4,
    /// An action, a `wait` or a `running` was aborted. `text` is the path of what displaced it, if anything did.
    GUMPTION_EVENT_ABORTED = 5,
    /// An action was told of a pause.
    GUMPTION_EVENT_PAUSED = 6,
    /// A `to` line was taken, which leads to the state in `text`.
    GUMPTION_EVENT_FOLLOWED = 7,
    /// The state in `text` was entered.
    GUMPTION_EVENT_ENTERED = 8,
    /// The signal in `text` was sent, with any `value`.
    GUMPTION_EVENT_SENT = 9,
    /// A built-in node finished with `status`.
    GUMPTION_EVENT_FINISHED = 10,
    /// A node of an imported tree was skipped.
    GUMPTION_EVENT_SKIPPED = 11,
    /// A loop put off its next pass until the next tick.
    GUMPTION_EVENT_YIELDED = 12,
    /// A consideration gave the score in `value`, which is none if that was not finite.
    GUMPTION_EVENT_SCORED = 13,
    /// An option is about to be scored for the target in `value`.
    GUMPTION_EVENT_OFFERED = 14,
    /// A composite of the game's named the child whose index is in `value`.
    GUMPTION_EVENT_PICKED = 15,
    /// A utility node is trying this option, whose score is in `value`.
    GUMPTION_EVENT_CHOSEN = 16,
    /// There was the fault that `text` describes.
    GUMPTION_EVENT_FAULT = 17,
    /// The budget ran out here.
    GUMPTION_EVENT_SUSPENDED = 18,
    /// This node's branch was reset.
    GUMPTION_EVENT_RESET = 19,
    /// Any other.
    GUMPTION_EVENT_OTHER = 20,
    /// The state in `text` was left by a line before its branch finished.
    GUMPTION_EVENT_LEFT = 21,
    /// A `receive` or an `await` took the signal in `text`, with any `value`.
    GUMPTION_EVENT_RECEIVED = 22,
    /// The claim in `text` got a place.
    GUMPTION_EVENT_CLAIMED = 23,
    /// The claim in `text` got no place. `value` is a text of the holders' numbers, such as "4 9".
    GUMPTION_EVENT_REFUSED = 24,
    /// A `plan` or an `achieve` made a plan. `text` has its steps' names, such as "buy, chop", and `value` their number.
    GUMPTION_EVENT_PLANNED = 25,
    /// It found none. `text` is the path of the check that got furthest, or its own if there is none to blame.
    GUMPTION_EVENT_NO_PLAN = 26,
} GumptionEventKind;

/// Something that happened at a node. Its texts are lent.
typedef struct GumptionEvent {
    /// What happened.
    GumptionEventKind kind;
    /// Running, unless its kind says otherwise.
    GumptionStatus status;
    /// Where it happened.
    GumptionPlace place;
    /// "", unless its kind says otherwise.
    const char *text;
    /// None, unless its kind says otherwise.
    GumptionValue value;
    /// How many events just before it were dropped, as too many were waiting.
    size_t lost;
    /// Room for later fields.
    uint64_t reserved[4];
} GumptionEvent;

/// Starts to trace an agent, or stops and drops the events that it has kept.
GumptionResult gumption_agent_set_traced(GumptionAgent agent, bool is_traced);

/// Takes a traced agent's oldest event. For any other agent the result is GUMPTION_ERROR_UNSUPPORTED.
GumptionResult gumption_agent_take_event(GumptionAgent agent, GumptionEvent *event);

// ---------------------------------------------------------------------------------------------------------------------
// The standalone selector
//
// It picks among named options and runs nothing. A choice stays until its hold has passed and another option leads
// it by more than the margin. A choice that scores zero gives way at once.
// ---------------------------------------------------------------------------------------------------------------------

/// In place of an option's index: none is chosen.
#define GUMPTION_NO_CHOICE -1

/// The options and settings of a selector.
typedef struct GumptionSelectorDef {
    /// The options' names, which are not empty and all differ.
    const char *const *options;
    /// How many there are.
    size_t option_count;
    /// How far, from 0 to 1, another option must lead to take over. Default: 0.1.
    double margin;
    /// How many seconds a choice stays at least. Default: 0.25.
    double hold;
    /// Leave it as it is.
    uint64_t reserved[8];
} GumptionSelectorDef;

/// A selector with no options yet.
GumptionSelectorDef gumption_default_selector_def(void);

/// Makes a selector that has chosen nothing.
GumptionResult gumption_selector_create(const GumptionSelectorDef *def, GumptionSelector *selector);

/// Destroys a selector.
GumptionResult gumption_selector_destroy(GumptionSelector selector);

/// Lets time pass and chooses, given a score from 0 to 1 for each option. Zero means unavailable.
///
/// It gives the index of the choice, or GUMPTION_NO_CHOICE, as it does after an error. `choice` may be NULL.
GumptionResult gumption_selector_update(GumptionSelector selector,
                                        double seconds,
                                        const double *scores,
                                        size_t score_count,
                                        int32_t *choice);

/// Gives what the last update chose. After an error that is GUMPTION_NO_CHOICE.
GumptionResult gumption_selector_choice(GumptionSelector selector, int32_t *choice);

/// Forgets the choice.
GumptionResult gumption_selector_reset(GumptionSelector selector);

// ---------------------------------------------------------------------------------------------------------------------
// Saves
//
// A save holds its tree, so it loads after that has been edited, as if by a reload. It holds the tasks' states, but
// no `user_data`. A state whose `state_size` has changed is zeroed, and its action starts again in its place. From one
// size above zero to another, `elapsed` goes on and no report tells of it. Each `carryover` may be NULL.
// ---------------------------------------------------------------------------------------------------------------------

/// What a load or a reload kept, and what it did not.
typedef struct GumptionCarryover {
    /// Whether everything was kept.
    bool is_whole;
    /// A line for each thing. It is lent.
    const char *report;
    /// Room for later fields.
    uint64_t reserved[4];
} GumptionCarryover;

/// Returns the number that a saved entity has now.
typedef uint64_t (*GumptionRemapFn)(uint64_t entity, void *context);

/// Saves all of an agent's state, a suspended tick included.
GumptionResult gumption_agent_save(GumptionAgent agent, GumptionSave *save);

/// Makes an agent on its own, which goes on as the saved one would. It calls no task.
GumptionResult gumption_agent_from_save(GumptionBehavior behavior,
                                        GumptionSave save,
                                        void *user_data,
                                        GumptionAgent *agent,
                                        GumptionCarryover *carryover);

/// Aborts what an agent on its own runs, and makes it the saved one. It keeps its handle, data and shared blackboard.
GumptionResult gumption_agent_load(GumptionAgent agent,
                                   GumptionSave save,
                                   void *context,
                                   GumptionCarryover *carryover);

/// Moves an agent on its own to the newest version of its behavior now, as its next tick would.
GumptionResult gumption_agent_catch_up(GumptionAgent agent, void *context, GumptionCarryover *carryover);

/// Gives a hash of an agent's state, to find where two machines have parted ways. Tasks' states count byte for byte.
GumptionResult gumption_agent_state_hash(GumptionAgent agent, uint64_t *hash);

/// Saves every agent of a crowd, and its options.
GumptionResult gumption_crowd_save(GumptionCrowd crowd, GumptionSave *save);

/// Makes a crowd that goes on as the saved one would. It calls no task.
///
/// Its agents have the `id`s that they had. Give each its `user_data` and its shared blackboard again before the next frame.
GumptionResult gumption_crowd_from_save(GumptionBehavior behavior,
                                        GumptionSave save,
                                        GumptionCrowd *crowd,
                                        GumptionCarryover *carryover);

/// Moves a crowd to the newest version of its behavior now. Each agent gets its aborts at its next turn.
GumptionResult gumption_crowd_catch_up(GumptionCrowd crowd, GumptionCarryover *carryover);

/// As `gumption_agent_state_hash`, for all the agents of a crowd.
GumptionResult gumption_crowd_state_hash(GumptionCrowd crowd, uint64_t *hash);

/// Saves a selector's choice, by name, and how long it has held.
GumptionResult gumption_selector_save(GumptionSelector selector, GumptionSave *save);

/// Takes up a saved choice, if the selector still has that option.
GumptionResult gumption_selector_load(GumptionSelector selector,
                                      GumptionSave save,
                                      GumptionCarryover *carryover);

/// Saves a shared blackboard's keys.
GumptionResult gumption_shared_blackboard_save(GumptionSharedBlackboard board, GumptionSave *save);

/// Gives it the saved keys, in place of all its own. Aborts may write to it, so load its agents first.
GumptionResult gumption_shared_blackboard_load(GumptionSharedBlackboard board,
                                               GumptionSave save,
                                               GumptionCarryover *carryover);

/// Fills a buffer with a save's bytes, for a game that keeps them among its own.
GumptionResult gumption_save_to_bytes(GumptionSave save, void *buffer, size_t capacity, size_t *count);

/// Makes a save from such bytes. Their checksum finds damage, but is no defence against forgery.
GumptionResult gumption_save_from_bytes(const void *bytes, size_t size, GumptionSave *save);

/// Writes a file beside `path` and renames it, so that a crash leaves the old file whole.
GumptionResult gumption_save_write(GumptionSave save, const char *path);

/// Reads such a file.
GumptionResult gumption_save_read(const char *path, GumptionSave *save);

/// Changes every entity in a save's keys, before a load. Tasks' states are only bytes, and stay as they are.
GumptionResult gumption_save_remap_entities(GumptionSave save, GumptionRemapFn function, void *context);

/// Destroys a save.
GumptionResult gumption_save_destroy(GumptionSave save);

// ---------------------------------------------------------------------------------------------------------------------
// The debug link
//
// It lets `gumption edit` watch agents, stop at breakpoints, force results and reload trees. It listens on 127.0.0.1
// only, and needs a token that only this user can read. It has threads of its own, which never run a callback.
// ---------------------------------------------------------------------------------------------------------------------

/// Opens a link that the editor lists under this name, or with NULL under the program's.
///
/// In a library that was built without the `debug` feature, the result is GUMPTION_ERROR_UNSUPPORTED.
GumptionResult gumption_debug_link_open(const char *name, GumptionDebugLink *link);

/// Destroys the handle. The link closes once the behaviors that are attached to it, and their agents, are gone too.
GumptionResult gumption_debug_link_destroy(GumptionDebugLink link);

/// Shows the debugger every agent and crowd of a behavior, and of its later versions. Ticks need no change.
GumptionResult gumption_debug_link_attach(GumptionDebugLink link, GumptionBehavior behavior);

/// Gives whether the debugger has paused the game.
///
/// At a pause, the watched agent's tick does not return until the debugger lets it. A game that would rather go on
/// drawing asks this before each step of its simulation, and skips the step. Once it has asked, no tick is ever held.
GumptionResult gumption_debug_link_is_paused(GumptionDebugLink link, bool *is_paused);

/// Has the debugger show an entity by this name, which is copied. NULL frees the name of one that is gone.
GumptionResult gumption_debug_link_name_entity(GumptionDebugLink link, uint64_t entity, const char *name);

/// Names the squad that shares a blackboard, which otherwise goes by its first member.
GumptionResult gumption_debug_link_name_squad(GumptionDebugLink link, GumptionSharedBlackboard board, const char *name);

/// Gives the debugger an agent's name, and its place on a map where `y` goes up. With NAN it has no place.
///
/// They are taken only when the debugger has asked, so call it each frame. It wakes an agent that sleeps in a crowd.
GumptionResult gumption_agent_describe(GumptionAgent agent, const char *name, float x, float y);

// ---------------------------------------------------------------------------------------------------------------------
// For bindings to other languages
//
// A call across a language's boundary is dear, its files may be in an archive, and its collector frees on any thread.
// ---------------------------------------------------------------------------------------------------------------------

/// How a tree calls a task. Later releases may add kinds.
typedef enum GumptionTaskKind {
    /// `name?`
    GUMPTION_TASK_CONDITION = 0,
    /// `name!`
    GUMPTION_TASK_INSTANT = 1,
    /// `name`
    GUMPTION_TASK_ACTION = 2,
    /// `consider name`
    GUMPTION_TASK_SCORER = 3,
    /// `each=name`
    GUMPTION_TASK_TARGETS = 4,
    /// `name`, with children.
    GUMPTION_TASK_COMPOSITE = 5,
} GumptionTaskKind;

/// Gives the bytes of a file and their count, or NULL if there is none. They must last until it is next called, or
/// until `gumption_tree_load_with` returns.
typedef const void *(*GumptionOpenFn)(const char *path, size_t *size, void *context);

/// A task that a tree names.
typedef struct GumptionTaskUse {
    /// It is lent.
    const char *name;
    /// How it is called.
    GumptionTaskKind kind;
} GumptionTaskUse;

/// All that a game asks after a tick.
typedef struct GumptionTickReport {
    /// The tick's.
    GumptionStatus status;
    /// As `gumption_agent_is_suspended` gives it.
    bool is_suspended;
    /// As `gumption_agent_take_fault` gives it, and lends it.
    GumptionFault fault;
    /// As `gumption_agent_take_sent` gives it, and lends it. If there is one, there may be more.
    GumptionSignal sent;
} GumptionTickReport;

/// `gumption_tree_load`, with a function that is asked once for each file. Its paths have `/`, and no `.` or `..`
/// that can be worked out.
GumptionResult gumption_tree_load_with(const char *path, GumptionOpenFn open, void *context, GumptionTree *tree);

/// Finds the errors in a tree that do not depend on the game's tasks.
GumptionResult gumption_tree_check(GumptionTree tree);

/// Fills a buffer with the tasks that a tree names, once each, in document order.
GumptionResult gumption_tree_tasks(GumptionTree tree, GumptionTaskUse *buffer, size_t capacity, size_t *count);

/// Fills a buffer with the names of the keys that `gumption_agent_get` can read. They are lent.
GumptionResult gumption_agent_keys(GumptionAgent agent, const char **buffer, size_t capacity, size_t *count);

/// Ticks an agent on its own, and takes its fault and the first signal that it has sent, all in one call.
///
/// `steps` is the tick's budget, or GUMPTION_DEFAULT_BUDGET. A callback's bad answer is only a failure here.
GumptionResult gumption_agent_tick_and_report(GumptionAgent agent,
                                              double seconds,
                                              int64_t steps,
                                              void *context,
                                              GumptionTickReport *report);

/// Destroys an agent on its own, and calls nothing: what it runs gets no abort. It is for a finalizer.
GumptionResult gumption_agent_discard(GumptionAgent agent);

#ifdef __cplusplus
}
#endif

#endif
