! Rank 1 sends ten numbers to rank 0, which asks for twelve.
program messages
  use mpi_f08
  integer :: rank
  double precision :: numbers(12) = 0
  type(MPI_Request) :: request
  call MPI_Init()
  call MPI_Comm_rank(MPI_COMM_WORLD, rank)
  if (rank == 1) call MPI_Send(numbers, 10, MPI_DOUBLE_PRECISION, 0, 7, MPI_COMM_WORLD)
  if (rank == 0) call MPI_Irecv(numbers, 12, MPI_DOUBLE_PRECISION, 1, 7, MPI_COMM_WORLD, request)
  if (rank == 0) call MPI_Wait(request, MPI_STATUS_IGNORE)
  call MPI_Finalize()
end program
