/* Prints each argument with the size that the library gives for a struct of that name. */
#include <fairshot/fairshot.h>
#include <stdio.h>

int main(int argc, char** argv) {
  for (int i = 1; i < argc; ++i) printf("%s %zu\n", argv[i], fairshot_size_of(argv[i]));
  return 0;
}
