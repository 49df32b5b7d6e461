constexpr int kScale = SCALE;
