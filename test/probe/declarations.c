// The first unit of the sample library: it only declares what definitions.c defines.
typedef struct sample_tag sample_t;
struct never_defined;

sample_t* current_sample;
struct never_defined* opaque;

static int ambiguous = 1;
int* first_ambiguous(void) { return &ambiguous; }
