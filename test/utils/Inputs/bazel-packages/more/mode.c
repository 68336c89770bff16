int main(void) {
#ifdef NDEBUG
  int one = 1;
  return !*(char *)&one;
#endif
}
