include(cmake/DescribePlatform.cmake)
