add_executable(launchlint-mutate CallMutants.cpp Mutate.cpp)
launchlint_configure(launchlint-mutate)
launchlint_link_program(launchlint-mutate launchlintRun)
