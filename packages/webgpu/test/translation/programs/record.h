// Every kernel runs as 4 groups of 16 work-items. Each of them records up to 256 words.
#define CHECK(name) kernel void name(global int *out, global const int *in)
#define BEGIN                      \
  const int id = get_global_id(0); \
  global int *next = out + 256 * id
#define PUT(value) (*next++ = (value))
#define PUT_LONG(value) (PUT((int)(value)), PUT((int)((value) >> 32)))
#define PUT_FLOAT(value) PUT(as_int(value))
#define PUT4(value) (vstore4(convert_int4(value), 0, next), next += 4)
