#nullable enable
using System.Collections;
using Gumption;
using UnityEngine;

/// <summary>The tasks of guard.bt. Put it on an object beside a Gumption Agent, and give it the player.</summary>
public sealed class Guard : MonoBehaviour
{
    public Transform player = null!;

    [Condition]
    private bool CanSee(float range) => Vector3.Distance(transform.position, player.position) < range;

    [Action]
    private Status Chase(Call call, float speed)
    {
        transform.position = Vector3.MoveTowards(transform.position, player.position, speed * call.DeltaTime);
        return Status.Running;
    }

    [OnAbort(nameof(Chase))]
    private void GiveUp() => Debug.Log("Must have been the wind.");

    [Action]
    private IEnumerator Patrol(Call call, float speed)
    {
        var goal = new Vector3(transform.position.x > 0 ? -5 : 5, transform.position.y, 0);
        while (Vector3.Distance(transform.position, goal) > 0.01f)
        {
            transform.position = Vector3.MoveTowards(transform.position, goal, speed * call.DeltaTime);
            yield return null;
        }
    }
}
