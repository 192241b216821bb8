static const float WEIGHT = 7001.0;
